{#- Switches `published` with no transaction. `alter view` is the one change that a reader never sees half done:
      1. each view is made to show whichever release the view `quality.live` names, which is still the old one;
      2. the caller records the new release in quality.releases;
      3. `quality.live` is altered, and so all views switch at once;
      4. each view is made to name the new release alone.
    Steps 3 and 4 follow the record, so the next command finishes or undoes what a crash left. -#}

{% macro spark___point_views(release, tables) %}
    {% set old, before = bateia._recorded_live()[1:] %}
    {% set views, after = bateia._schemas().published, tables | map('lower') | list %}
    {% set statements = ['alter view quality.live as ' ~ bateia._pointer(old, false)] %}
    {% for table in (before + after) | unique %}
        {% set name = bateia._name(table) %}
        {% set sides = ([old] if table in before else []) + ([release] if table in after else []) %}
        {% if sides | length == 2 and bateia._columns(old ~ '.' ~ name).items() | list == bateia._columns(release ~ '.' ~ name).items() | list %}
            {% set sql = bateia._while_live(old, name, 'false') ~ ' union all ' ~ bateia._while_live(release, name, 'false') %}
        {% else %}
            {#- No view fits both releases, so it refuses to be read rather than show the wrong one. -#}
            {% set sql = bateia._while_live(sides[0], name, "raise_error('bateia is switching releases. Try again.')") %}
        {% endif %}
        {% do statements.append(('alter' if table in views else 'create') ~ ' view published.' ~ name ~ ' as ' ~ sql) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{% macro spark___settle_views() %}
    {% if run_query('select settled from quality.live')[0][0] %}{{ return('') }}{% endif %}

    {% set run_id, release, tables = bateia._recorded_live() %}
    {% set statements = ['alter view quality.live as ' ~ bateia._pointer(release, false)] %}
    {% for table in tables %}
        {% do statements.append('alter view published.' ~ bateia._name(table) ~ ' as select * from ' ~ release ~ '.' ~ bateia._name(table)) %}
    {% endfor %}
    {% for view in bateia._schemas().published | reject('in', tables)
        if 'quality.live' in run_query('show create table published.' ~ bateia._name(view))[0][0] %}
        {% do statements.append('drop view published.' ~ bateia._name(view)) %}
    {% endfor %}
    {% if run_id and run_id != invocation_id %}
        {% do statements.append(bateia._update_runs({'status': 'published', 'finished_at': bateia._now()},
            "status = 'running' and run_id = " ~ bateia._literal(run_id))) %}
    {% endif %}
    {% do bateia._atomically(statements + ['alter view quality.live as ' ~ bateia._pointer(release, true)]) %}
{% endmacro %}


{% macro _pointer(release, settled) %}
    {{ return('select cast(' ~ bateia._literal(release) ~ ' as string) as release, ' ~ bateia._literal(settled) ~ ' as settled') }}
{% endmacro %}


{% macro _while_live(release, table, otherwise) %}
    {{ return('select * from ' ~ release ~ '.' ~ table ~ ' where (select case when release = ' ~ bateia._literal(release)
        ~ ' then true else ' ~ otherwise ~ ' end from quality.live)') }}
{% endmacro %}


{#- The run that the records say is live, its release and its tables. -#}
{% macro _recorded_live() %}
    {% set rows = run_query("select run_id, lower(name) from quality.datasets where role = 'output' and run_id = ("
        ~ bateia._live_run_sql() ~ ')') %}
    {% if not rows %}{{ return((none, none, [])) }}{% endif %}
    {{ return((rows[0][0], bateia._release_schema(rows[0][0]), rows | map(attribute=1) | list)) }}
{% endmacro %}
