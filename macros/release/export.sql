{#- Exports the live release and the sink, if the setting `export_dir` asks for that. -#}
{% macro _export(settings) %}
    {% if settings.export_dir %}
        {% set folder = bateia._python('export', {'folder': settings.export_dir, 'file_format': settings.export_format}) %}
        {% do bateia._say('Exported to ' ~ folder ~ '.') %}
    {% endif %}
{% endmacro %}
