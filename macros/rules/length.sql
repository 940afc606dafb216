{% test length(model, column_name=none, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['min', 'max']) %}
    {{ bateia.row_rule('length', column_name,
        expects='The length of ' ~ column_name ~ ' must be ' ~ bateia._bounds(min, max, counts=true),
        passes=bateia._within('length(' ~ bateia._text(bateia._column(column_name)) ~ ')', min, max),
        options=kwargs) }}
{% endtest %}
