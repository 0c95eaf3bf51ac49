{# The blocks of page one. #}
{% import "word/text.xml" as text with context %}
{% import "word/tables.xml" as tables with context %}
{% import "word/prose.xml" as prose with context %}
{% set box_colours = {
  "good": ("0B6552", "E9F7F2"),
  "caution": ("8A5700", "FDF5E0"),
  "serious": ("A31F17", "FDF0EE"),
  "neutral": ("566076", "F3F5F9"),
} %}

{% macro masthead(block) %}
{% if block.logo %}
  {% call text.paragraph(align="right") %}
    {{ text.picture(pictures.given(block.logo, 2000, 620), block.logo_description) }}
  {% endcall %}
{% endif %}
{{ text.line(block.eyebrow, "ReportLabel") }}
{{ text.line(block.title, "Title") }}
{{ text.line(block.purpose, "Subtitle") if block.purpose }}
{{ text.line(block.source, "ReportNote") }}
{% endmacro %}

{% macro conclusion(block) %}
{% set colour, fill = box_colours[block.tone] %}
{% call tables.frame([width], "ReportBox") %}{% call tables.row() %}
  {% call tables.cell(width, fill, borders=tables.border("left", colour, 36)) %}
    {{ text.line(block.label, "ReportLabel", colour=colour) }}
    {{ text.line(block.call, "ReportConclusion") }}
    {% if block.reason or block.link %}
      {% call text.paragraph() %}{{ text.runs(block.reason) }}{{ text.link(block.link) }}{% endcall %}
    {% endif %}
    {{ text.line(block.open_title, bold=true) if block.still_open }}
    {% for question in block.still_open %}{{ text.line(question, "ListBullet") }}{% endfor %}
  {% endcall %}
{% endcall %}{% endcall %}
{{ text.gap() }}
{% endmacro %}

{% macro recommendation(block) %}
{{ text.line(block.heading, "ReportLabel") }}
{{ prose.write(block.markdown) }}
{% endmacro %}

{% macro pictured(block) %}
{% set half = width / block.pictures|length %}
{% set marks = [1850, 0.45 * half]|min %}
{% call tables.frame([marks, half - marks] * block.pictures|length) %}
  {% call tables.row() %}
    {% for picture in block.pictures %}
      {% call tables.cell(half, level="bottom", span=2) %}
        {{ text.line(picture.heading, keep=true, bold=true) }}
      {% endcall %}
    {% endfor %}
  {% endcall %}
  {% call tables.row() %}
    {% for picture in block.pictures %}
      {% call tables.cell(marks, level="top") %}{% call text.paragraph() %}
        {{ text.picture(pictures.marks(picture, marks - tables.padding), picture.in_one_line) }}
      {% endcall %}{% endcall %}
      {% call tables.cell(half - marks, level="top") %}
        {% call text.paragraph() %}
          {{ text.run("× ", true, "A31F17") if picture.crosses }}
          {{ text.runs(picture.wrong, true, "A31F17" if picture.crosses) }}
          {{ text.line_break() }}{{ text.runs(picture.likely_range) }}
        {% endcall %}
        {% if picture.right %}
          {% call text.paragraph() %}{{ text.run("● ", colour="4AA88E") }}{{ text.runs(picture.right) }}{% endcall %}
        {% endif %}
        {{ text.line(picture.counts, "ReportNote") }}
      {% endcall %}
    {% endfor %}
  {% endcall %}
{% endcall %}
{{ text.gap() }}
{% endmacro %}

{% macro findings(block) %}
{% for finding in block.findings %}
  {% call text.paragraph() %}
    {{ text.badge(finding.severity) }}{{ text.space() }}{{ text.runs(finding.headline, true) }}
    {{ text.space() }}{{ text.runs(finding.detail) }}{{ text.link(finding.link) }}
  {% endcall %}
{% endfor %}
{% endmacro %}

{% macro sign_off(block) %}
{% set own_width = width / block.lines|length %}
{% call tables.frame([own_width] * block.lines|length) %}{% call tables.row() %}
  {% for line in block.lines %}
    {% call tables.cell(own_width, level="top") %}{{ text.line(line, "ReportSignature") }}{% endcall %}
  {% endfor %}
{% endcall %}{% endcall %}
{{ text.gap() }}
{% endmacro %}
