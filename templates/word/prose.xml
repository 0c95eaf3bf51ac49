{# The author's own Markdown. #}
{% import "word/text.xml" as text with context %}
{% import "word/tables.xml" as tables with context %}

{% macro spans(every) %}
{% for span in every %}
  {% set look = "ReportCode" if "code" in span.marks else span.address and "Hyperlink" %}
  {% set run = text.run(span.text, "strong" in span.marks, look=look, italic="em" in span.marks) %}
  {{ text.field('HYPERLINK "' ~ span.address ~ '"', run) if span.address else run }}
{% endfor %}
{% endmacro %}

{% macro table(rows) %}
{% set own_width = width / rows[0]|length %}
{% call tables.frame([own_width] * rows[0]|length, "ReportTable") %}
  {% for cells in rows %}
    {% call tables.row(loop.first) %}
      {% for one in cells %}
        {% call tables.cell(own_width) %}
          {% call text.paragraph("ReportCell") %}{{ spans(one) }}{% endcall %}
        {% endcall %}
      {% endfor %}
    {% endcall %}
  {% endfor %}
{% endcall %}
{{ text.gap() }}
{% endmacro %}

{% macro write(markdown) %}
{% for passage in paragraphs(markdown) %}
  {% if passage.rows %}
    {{ table(passage.rows) }}
  {% else %}
    {% set is_bullet = passage.marker == "bullet" %}
    {% call text.paragraph("ListBullet" if is_bullet else "Normal", indent=passage.depth, hangs=passage.marker) %}
      {% if passage.marker and not is_bullet %}{{ text.run(passage.marker) }}{{ text.tab() }}{% endif %}
      {{ spans(passage.spans) }}
    {% endcall %}
  {% endif %}
{% endfor %}
{% endmacro %}
