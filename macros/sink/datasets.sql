{#- The rows of quality.datasets. Outputs are read from the release where there is one. -#}
{% macro _dataset_records(built, release) %}
    {% set project, plan = bateia._project(), bateia._plan() %}
    {% set records, measured = [], [] %}

    {% for id, report in bateia._memo('files').items() %}
        {% do records.append({
            'name': project.nodes[id].alias, 'role': 'input', 'rows': report.rows, 'digest': report.digest,
            'path': report.path, 'size': report.size, 'checksum': report.checksum, 'form': tojson(report.form)}) %}
    {% endfor %}

    {#- Other inputs count once a model has read them: a source that nothing could read may not exist. -#}
    {% set read = [] %}
    {% for id in built %}{% do read.extend(project.nodes[id].depends_on.get('nodes', [])) %}{% endfor %}
    {% for id in read | unique if id.split('.')[0] in ['source', 'seed'] and id in plan.needed
        and not bateia._contract(project.nodes[id]) %}
        {% set node = project.nodes[id] %}
        {% do measured.append((node.relation_name, node.relation_name, {'name': bateia._label(node), 'role': 'input'})) %}
    {% endfor %}

    {% for node in plan.published if node.unique_id in built %}
        {% set public = bateia._rejects_of(node) %}
        {% set relation = release ~ '.' ~ bateia._name(node.alias) if release else node.relation_name %}
        {% set meta = (public or node).config.meta %}
        {% do measured.append((relation, node.relation_name, {
            'name': node.alias, 'role': 'output', 'rejects_of': public and public.alias,
            'form': tojson({'columns': bateia._columns(node.relation_name)}),
            'key_columns': tojson(bateia._key(public or node)),
            'amount_columns': tojson(bateia._amount_columns(public or node)),
            'amount_by': tojson(bateia._as_list(meta.get('bateia_amount_by'))),
            'month_columns': tojson(bateia._as_list(meta.get('bateia_month')))})) %}
    {% endfor %}

    {% set queries = [] %}
    {% for relation, described, record in measured %}
        {% do queries.append('select ' ~ loop.index0 ~ ', * from ('
            ~ bateia._digest(relation, bateia._columns(described), record.role == 'input') ~ ') as digested') %}
    {% endfor %}
    {% for row in (run_query(queries | join('\nunion all\n')) if queries else []) %}
        {% do records.append(dict(measured[row[0] | int][2], rows=row[1] | int, digest=row[2])) %}
    {% endfor %}
    {{ return(records + bateia._lookup_records(built)) }}
{% endmacro %}
