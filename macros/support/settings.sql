{#- A setting: from `--vars`, else BATEIA_<NAME>, else the project's vars. -#}
{% macro _setting(name, default=none) %}
    {% set given = invocation_args_dict.get('vars') or {} %}
    {% if given is mapping and name in given %}{{ return(given[name]) }}{% endif %}
    {{ return(env_var('BATEIA_' ~ name | upper, '') or var(name, default)) }}
{% endmacro %}


{% macro _switch(name, default) %}
    {% set word = bateia._setting(name, default) | string | lower %}
    {% if word not in ['true', 'yes', '1', 'false', 'no', '0'] %}
        {% do bateia._refuse('The setting ' ~ name ~ ' must be true or false, not "' ~ word ~ '".') %}
    {% endif %}
    {{ return(word in ['true', 'yes', '1']) }}
{% endmacro %}


{#- The settings of this run, checked. These are all that the run record keeps, so it holds no secret. -#}
{% macro _settings() %}
    {% set settings = {} %}
    {% for name, default in {'allow_shrink': false, 'fail_on_error': true, 'no_publish': false}.items() %}
        {% do settings.update({name: bateia._switch(name, default)}) %}
    {% endfor %}
    {% for name, default, shape, wanted in [
        ('data_dir', none, '(?s).+', 'a folder'),
        ('deps_file', none, '(?s).+', 'a file'),
        ('lookups_dir', none, '(?s).+', 'a folder'),
        ('date_order', none, 'dmy|mdy', 'dmy or mdy'),
        ('decimal_mark', none, 'point|comma', 'point or comma'),
        ('export_dir', none, '(?s).+', 'a folder'),
        ('export_format', 'parquet', 'parquet|csv', 'parquet or csv'),
        ('keep_releases', 5, '[1-9][0-9]*', 'a whole number from 1'),
        ('max_failed_checks', none, '(100|[0-9]{1,2}([.][0-9]+)?)%', 'a percentage such as 10%'),
        ('memory_limit', none, '(?i)[0-9.]+ ?[MGT]i?B', 'a size such as 2GB'),
        ('clock', none, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2})?', 'like 2018-09-01 12:00:00'),
    ] %}
        {% set value = bateia._setting(name, default) %}
        {% if modules.re.match('[A-Za-z][A-Za-z0-9+]+://.*[?@]', value | string) %}
            {% do bateia._refuse('The address in ' ~ name ~ ' must have no ? or @. Credentials go in the AWS settings.') %}
        {% elif value is not none and not modules.re.fullmatch(shape, value | string) %}
            {% do bateia._refuse('The setting ' ~ name ~ ' must be ' ~ wanted ~ ', not "' ~ value ~ '".') %}
        {% endif %}
        {% do settings.update({name: none if value is none else value | string}) %}
    {% endfor %}
    {% if settings.export_dir and not bateia._has_python() %}
        {% do bateia._refuse('The setting export_dir needs the Python package bateia, and '
            ~ '`plugins: [{module: bateia.plugin}]` in the dbt profile.') %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}
