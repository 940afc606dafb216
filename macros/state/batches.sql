{#- The spans of time that a microbatch model holds after this run, as pairs of texts, merged and in order. A batch
    that failed leaves an empty span at its end, so that the gap before it shows. -#}
{% macro _batches(run, node) %}
    {% set result, known = run.results.get(node.unique_id), run.logs.get(bateia._place(node), {}).get('batches', []) %}
    {% if not result or not result.batch_results %}{{ return(known) }}{% endif %}
    {% set refreshed = flags.FULL_REFRESH if node.config.full_refresh is none else node.config.full_refresh %}
    {% set spans, merged, shape = [] if refreshed and not bateia._is_retry() else known | list, [], '%Y-%m-%d %H:%M:%S' %}
    {#- A batch that is not over yet holds only its start. With no lookback, dbt itself never comes back for the rest. -#}
    {% set latest = run_started_at.strftime(shape) if node.config.lookback else '9999' %}
    {% for start, end in result.batch_results.successful %}
        {% do spans.append([start.strftime(shape), [[end.strftime(shape), latest] | min, start.strftime(shape)] | max]) %}
    {% endfor %}
    {% for _, end in result.batch_results.failed %}{% do spans.append([[end.strftime(shape), latest] | min] * 2) %}{% endfor %}
    {% for start, end in spans | sort %}
        {% do merged.append([merged[-1][0], [merged.pop()[1], end] | max] if merged and start <= merged[-1][1] else [start, end]) %}
    {% endfor %}
    {{ return(merged) }}
{% endmacro %}


{#- A failed check for each microbatch model that is ready, and has a gap. -#}
{% macro _gap_checks(run) %}
    {% set checks = {} %}
    {% for node in bateia._plan().stateful if node.unique_id in run.ready and node.config.get('incremental_strategy') == 'microbatch' %}
        {% set spans = bateia._batches(run, node) %}
        {% if spans | length > 1 %}
            {% set start, end = spans[0][1], spans[-1][1] %}
            {% do checks.update({node.unique_id: [bateia._finding(node.alias, 'microbatch', 'no_gap', 'fail', 'A microbatch model must hold every batch', {
                'measured': spans | length - 1, 'expected': 0, 'unit': 'gaps', 'facts': tojson({'batches': spans}),
                'detail': 'It lacks the batches from ' ~ start ~ ' to ' ~ spans[1][0] ~ ". To fill the gap: dbt build --event-time-start '"
                    ~ start ~ "' --event-time-end '" ~ end ~ "'"})]}) %}
        {% endif %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}
