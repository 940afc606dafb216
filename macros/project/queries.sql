{#- Runs a statement that is harmless to repeat, and returns its rows, if it has any. Once the end hook has frozen a relation,
    it is the frozen one that is read. -#}
{% macro _query(sql) %}
    {% set sql = bateia._frozen(sql) %}
    {% do bateia._step().update({'query': sql, 'statements': none}) %}
    {{ return(adapter.execute(sql, fetch=not sql.startswith(('create ', 'drop ')))[1]) }}
{% endmacro %}


{#- A query's rows as dictionaries. -#}
{% macro _records(sql) %}
    {% set records = [] %}
    {% for row in bateia._query(sql) %}{% do records.append(dict(row.items())) %}{% endfor %}
    {{ return(records) }}
{% endmacro %}


{#- Runs the statements, all or none. One that is none is left out. -#}
{% macro _atomically(statements) %}
    {% set statements = statements | select | list %}
    {% do bateia._step().update({'query': none, 'statements': statements}) %}
    {% if statements %}{% do bateia._transaction(statements, 'commit') %}{% endif %}
{% endmacro %}


{#- The SQL, with each relation that was frozen replaced by its stand-in. A name inside a literal stays. -#}
{% macro _frozen(sql) %}
    {% set stand_ins, names, parts = bateia._stand_ins(), [], [] %}
    {% for name in stand_ins if name in sql %}{% do names.append(modules.re.escape(name)) %}{% endfor %}
    {% if not names %}{{ return(sql) }}{% endif %}
    {% for part in modules.re.split('(?<![\\w.\'"`])(' ~ names | join('|') ~ ')(?![\\w"`])', sql) %}
        {% do parts.append(stand_ins[part] if loop.index is even else part) %}
    {% endfor %}
    {{ return(parts | join) }}
{% endmacro %}


{#- The columns and types, in order, of anything that can be selected from. -#}
{% macro _columns(rows) %}
    {% set known, rows = bateia._known_columns(), bateia._frozen(rows | string) %}
    {% if rows not in known %}
        {% do bateia._step().update({'query': 'select * from ' ~ rows ~ ' limit 0', 'statements': none}) %}
        {% do known.update({rows: bateia._describe(rows)}) %}
    {% endif %}
    {{ return(known[rows]) }}
{% endmacro %}


{#- Names as a table spells them. One that it lacks is refused, with `subject` to say who asked for it. -#}
{% macro _spelled(names, columns, subject) %}
    {% set known, found = dict(zip(columns | map('lower'), columns)), [] %}
    {% for name in names %}
        {% set bare = bateia._unquoted(name) %}
        {% if bare | lower not in known %}
            {% do bateia._refuse(subject ~ ': ' ~ bateia._unknown('column', bare, columns | list)) %}
        {% endif %}
        {% do found.append(bare if bare in columns else known[bare | lower]) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- Says what a hook is about to do, for the record of a run that fails there. -#}
{% macro _doing(what) %}
    {% do bateia._step().update({'doing': what, 'refusal': none, 'query': none, 'statements': none}) %}
{% endmacro %}


{% macro _count(rows) %}{{ return(bateia._query('select count(*) from ' ~ rows)[0][0] | int) }}{% endmacro %}
