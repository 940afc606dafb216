{#- Patterns are written for RE2, as DuckDB reads them. PostgreSQL reads \b, \w, \d and . otherwise, so each piece is
    translated to what means the same there, and any piece that has no such translation is refused. -#}
{% macro postgres___full_match(value, pattern) %}
    {% set opening = modules.re.match('[(][?]([is]+)[)]', pattern) %}
    {% set modes, pieces = opening[1] if opening else '', [] %}
    {% set word = '[0-9A-Za-z_]' %}
    {% set same = {
        '.': '.' if 's' in modes else '[^\\n]', '\\A': '^', '\\z': '$', '{': '\\{', '}': '\\}', ']': '\\]',
        '\\b': '(?:(?<=' ~ word ~ ')(?!' ~ word ~ ')|(?<!' ~ word ~ ')(?=' ~ word ~ '))',
        '\\B': '(?:(?<=' ~ word ~ ')(?=' ~ word ~ ')|(?<!' ~ word ~ ')(?!' ~ word ~ '))',
    } %}
    {% set escape = '\\\\(?:x[0-9A-Fa-f]{2}|x[{][0-9A-Fa-f]{1,6}[}]|[pP][{][^}]*[}]|.)' %}
    {% set bracket = '\\[\\^?\\]?+(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^]\\\\])*+\\]' %}
    {% for piece in modules.re.findall('(?s)' ~ [escape, bracket, '[(][?](?:P?<\\w+>|[a-zA-Z-]*.)', '[{](?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?[}]', '.'] | join('|'),
        pattern[opening.end():] if opening else pattern) %}
        {% if piece in same %}
            {% do pieces.append(same[piece]) %}
        {% elif piece[0] == '[' and piece != '[' %}
            {% do pieces.append(bateia._bracket_for_postgres(piece, escape, modes, pattern)) %}
        {% elif piece in ['\\D', '\\S', '\\W'] %}
            {% do pieces.append('[^' ~ bateia._members_for_postgres(piece | lower, modes, pattern) ~ ']') %}
        {% elif modules.re.fullmatch('[(][?](?:P?<\\w+>|:)', piece) %}
            {% do pieces.append('(?:') %}
        {% elif piece[0] == '{' and modules.re.findall('[0-9]+', piece) | map('int') | max <= 255 or piece in '()|*+?^$' | list %}
            {% do pieces.append(piece) %}
        {% elif piece[0] in '({[' %}
            {% do bateia._refuse_pattern(piece, pattern) %}
        {% else %}
            {% do pieces.append('[' ~ bateia._members_for_postgres(piece, modes, pattern) ~ ']') %}
        {% endif %}
    {% endfor %}
    {{ return('(' ~ value ~ ' collate "C" ' ~ ('~*' if 'i' in modes else '~') ~ ' ' ~ bateia._literal('^(?:' ~ pieces | join ~ ')$') ~ ')') }}
{% endmacro %}


{% macro _bracket_for_postgres(bracket, escape, modes, pattern) %}
    {% set negated, members = bracket[1] == '^', [] %}
    {% set member = '\\[:\\^?[a-z]+:\\]|\\\\[dswDSW]' %}
    {% set single = '(' ~ escape ~ '|.)' %}
    {% for class, low, high in modules.re.findall('(?s)(' ~ member ~ ')|' ~ single ~ '(?:-' ~ single ~ ')?', bracket[2 if negated else 1:-1]) %}
        {% do members.append(bateia._members_for_postgres(class or low, modes, pattern)
            ~ ('-' ~ bateia._members_for_postgres(high, modes, pattern) if high else '')) %}
    {% endfor %}
    {{ return(('[^' if negated else '[') ~ members | join ~ ']') }}
{% endmacro %}


{#- A character or a class of them, as it is written between brackets. RE2's classes hold only ASCII. -#}
{% macro _members_for_postgres(piece, modes, pattern) %}
    {% set known = {
        '\\d': '0-9', '\\w': '0-9A-Za-z_', '\\s': '\\t\\n\\f\\r ', '\\t': '\\t', '\\n': '\\n', '\\r': '\\r', '\\f': '\\f', '\\v': '\\v',
        '[:digit:]': '0-9', '[:alpha:]': 'A-Za-z', '[:alnum:]': '0-9A-Za-z', '[:lower:]': 'a-z', '[:upper:]': 'A-Z',
        '[:xdigit:]': '0-9A-Fa-f', '[:word:]': '0-9A-Za-z_', '[:space:]': '\\t-\\r ', '[:blank:]': '\\t ',
        '[:punct:]': '!-/:-@\\[-`{-~', '[:print:]': ' -~', '[:graph:]': '!-~',
    } %}
    {% if piece in known %}{{ return(known[piece]) }}{% endif %}
    {% set code = modules.re.fullmatch('\\\\x[{]?([0-9A-Fa-f]+)[}]?', piece) %}
    {#- Which letters beyond ASCII are one in two cases depends on the server's locale. -#}
    {% if 'i' in modes and (code[1] | int(base=16) > 127 if code else not piece.isascii()) %}
        {% do bateia._refuse_pattern('(?i) with ' ~ piece, pattern) %}
    {% elif code %}
        {{ return('\\U' ~ code[1].zfill(8)) }}
    {% elif piece | length > 1 and not modules.re.fullmatch('\\\\[ -/:-@\\[-`{-~]', piece) %}
        {% do bateia._refuse_pattern(piece, pattern) %}
    {% endif %}
    {{ return('\\' ~ piece[-1] if piece[-1] in '\\[]^-.:=' else piece[-1]) }}
{% endmacro %}


{% macro _refuse_pattern(piece, pattern) %}
    {% do bateia._refuse('PostgreSQL would read ' ~ piece ~ ' in the pattern ' ~ pattern ~ ' otherwise than DuckDB does, or not at all. '
        ~ 'Write the pattern without it: list the characters that you mean, and repeat nothing more than 255 times.') %}
{% endmacro %}
