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
    {% if bateia._known_settings() %}{{ return(bateia._known_settings()) }}{% endif %}
    {% set settings = {} %}
    {% for name, default in [
        ('allow_shrink', false),
        ('export_records', true),
        ('fail_on_error', true),
        ('fail_on_loss', false),
        ('no_publish', false),
        ('publish_built', false),
        ('publish_parts', false),
        ('require_publish', false),
        ('reuse', true),
        ('take_over', false),
    ] %}
        {% do settings.update({name: bateia._switch(name, default)}) %}
    {% endfor %}
    {% for name, default, shape, wanted in [
        ('published_schema', 'published', '(?i)(?!(quality|bateia_(tables|frozen|engine).*|release_[0-9a-f]{12})$)[a-z_][a-z0-9_]{0,49}', "a plain name, and none of bateia's own"),
        ('data_dir', none, '(?s).+', 'a folder'),
        ('deps_file', none, '(?s).+', 'a file'),
        ('lookups_dir', none, '(?s).+', 'a folder'),
        ('encoding', none, '[A-Za-z0-9_. -]+', 'a name such as cp1251'),
        ('date_order', none, 'dmy|mdy', 'dmy or mdy'),
        ('decimal_mark', none, 'point|comma', 'point or comma'),
        ('export_dir', none, '(?s).+', 'a folder'),
        ('export_format', 'parquet', 'parquet|csv', 'parquet or csv'),
        ('keep_releases', 5, '[1-9][0-9]*', 'a whole number from 1'),
        ('keep_rows_days', none, '[0-9]{1,5}', 'a whole number of days'),
        ('max_failed_checks', none, '(100|[0-9]{1,2}([.][0-9]+)?)%', 'a percentage such as 10%'),
        ('memory_limit', none, '(?i)[0-9.]+ ?[MGT]i?B', 'a size such as 2GB'),
        ('clock', none, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2})?', 'like 2018-09-01 12:00:00'),
    ] %}
        {% set value = bateia._setting(name, default) %}
        {% set value = default if value is none else value %}
        {% if modules.re.match('[A-Za-z][A-Za-z0-9+]+://.*[?@]', value | string) %}
            {% do bateia._refuse('The address in ' ~ name ~ ' must have no ? or @. Credentials go in the AWS settings.') %}
        {% elif value is not none and not modules.re.fullmatch(shape, value | string) %}
            {% do bateia._refuse('The setting ' ~ name ~ ' must be ' ~ wanted ~ ', not "' ~ value ~ '".') %}
        {% endif %}
        {% do settings.update({name: none if value is none else value | string}) %}
    {% endfor %}
    {% if settings.keep_rows_days and not bateia._has_transactions() %}
        {% do bateia._refuse('The setting keep_rows_days needs an engine that can delete rows, and ' ~ target.type ~ ' cannot.') %}
    {% endif %}
    {% if settings.export_dir and not bateia._has_python() %}
        {% do bateia._refuse('The setting export_dir needs the Python package bateia, and '
            ~ '`plugins: [{module: bateia.plugin}]` in the dbt profile.') %}
    {% endif %}
    {% do bateia._known_settings().update(settings, published_schema=settings.published_schema | lower) %}
    {{ return(bateia._known_settings()) }}
{% endmacro %}
