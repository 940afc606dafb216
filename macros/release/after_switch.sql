{#- What follows a publish or a rollback: the export, if the setting `export_dir` asks for one, and the project's own
    macro `bateia_after_publish`, if it has one. SQL that this macro gives is run. -#}
{% macro _after_switch(run_id) %}
    {% set settings = bateia._settings() %}
    {% if settings.export_dir %}
        {% set folder = bateia._python('export', {
            'folder': settings.export_dir, 'file_format': settings.export_format, 'published_schema': settings.published_schema,
            'records': settings.export_records}) %}
        {% do bateia._say('Exported to ' ~ folder ~ '.') %}
    {% endif %}
    {% if bateia_after_publish is defined %}
        {% set sql = bateia_after_publish(settings.published_schema, run_id) %}
        {% if sql is string and sql.strip() %}{% do run_query(sql) %}{% endif %}
    {% endif %}
{% endmacro %}
