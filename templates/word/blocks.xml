{# Each kind of block as Word's markup. #}
{% import "word/text.xml" as text with context %}
{% import "word/tables.xml" as tables with context %}
{% import "word/page_one.xml" as page_one with context %}
{% import "word/prose.xml" as authors with context %}

{% macro heading(block) %}
{% call text.paragraph("Heading" ~ (block.level - 1)) %}
  {{ text.runs(block.text) }}{% if block.badge %}{{ text.space() }}{{ text.badge(block.badge) }}{% endif %}
{% endcall %}
{% endmacro %}

{% macro paragraph(block, keep=false) %}
{{ text.line(block.text, "ReportNote" if block.style == "note" else "Normal", keep) }}
{% endmacro %}

{% macro prose(block) %}{{ authors.write(block.markdown) }}{% endmacro %}

{% macro bullets(block) %}{% for entry in block.entries %}{{ text.line(entry, "ListBullet") }}{% endfor %}{% endmacro %}

{% macro glossary(block) %}
{% for entry in block.definitions %}
  {% call text.paragraph("ReportDefinition") %}
    {{ text.runs(entry.term, true) }}{{ text.tab() }}{{ text.runs(entry.meaning) }}
  {% endcall %}
{% endfor %}
{% endmacro %}

{% macro provenance(block) %}
{% for input in block.inputs %}
  {% call text.paragraph() %}
    {{ text.runs(input.text) }}{{ text.run(" " ~ input.checksum, look="ReportSmall") if input.checksum }}
  {% endcall %}
{% endfor %}
{{ text.line(block.versions) }}
{% endmacro %}

{% macro chart(block, room) %}
{% call text.paragraph(keep=true) %}
  {{ text.picture(pictures.chart(charts[block.chart], room), block.description) }}
{% endcall %}
{{ text.line(block.caption, "ReportNote") }}
{% endmacro %}

{% macro figure(block) %}
{{ text.caption(block.number, block.heading, "Figure") }}{{ chart(block, width) }}
{% endmacro %}

{% macro side_by_side(block) %}
{{ text.bookmark(block.anchor) }}
{% if block.figures|length == 1 %}
  {{ figure(block.figures[0]) }}
{% else %}
  {% set own_width = width / block.figures|length %}
  {% call tables.frame([own_width] * block.figures|length) %}{% call tables.row() %}
    {% for one in block.figures %}
      {% call tables.cell(own_width, level="top") %}
        {{ text.caption(one.number, one.heading, "Figure") }}{{ chart(one, own_width - tables.padding) }}
      {% endcall %}
    {% endfor %}
  {% endcall %}{% endcall %}
  {{ text.gap() }}
{% endif %}
{% endmacro %}

{% macro term(words) %}{{ text.run("(" ~ words|plain ~ ")" if " " in words|plain else words|plain) }}{% endmacro %}
{% macro quotient(above, below) %}{{ term(above) }}{{ text.run(" ÷ ") }}{{ term(below) }}{% endmacro %}

{% macro workings(side, room) %}
{% call text.paragraph("ReportCell") %}
  {{ text.runs(side.value, look="ReportFigure") }}{{ text.space() }}
  {{ text.runs(side.likely_range, look="ReportSmall") }}
{% endcall %}
{% if side.bar %}
  {% call text.paragraph("ReportCell") %}
    {{ text.picture(pictures.bar(side.bar, room), side.value|plain ~ " " ~ side.likely_range|plain) }}
  {% endcall %}
{% endif %}
{% call text.paragraph("ReportCell") %}
  {% if side.fraction %}
    {{ quotient(side.fraction.numerator, side.fraction.denominator) }}{{ text.run(" = ") }}
    {{ quotient(side.fraction.numerator_count, side.fraction.denominator_count) }}
  {% else %}{{ text.runs(side.formula) }}{% endif %}
{% endcall %}
{% endmacro %}

{% macro card(block) %}
{% set widths = (0.64 * width, 0.36 * width) if block.workings else (width,) %}
{% call text.paragraph("Heading2") %}
  {{ text.runs(block.title) }}{{ text.space() }}{{ text.runs(block.other_name, look="ReportSmall") }}
{% endcall %}
{% call tables.frame(widths) %}{% call tables.row() %}
  {% call tables.cell(widths[0], level="top") %}
    {% call text.paragraph() %}
      {{ text.runs(block.question, look="ReportQuestion") }}{{ text.line_break() }}{{ text.runs(block.answer) }}
      {{ text.note_below(block.advice) }}
    {% endcall %}
  {% endcall %}
  {% if block.workings %}
    {% call tables.cell(widths[1], level="top") %}
      {{ workings(block.workings, widths[1] - tables.padding) }}
    {% endcall %}
  {% endif %}
{% endcall %}{% endcall %}
{% endmacro %}

{% macro group(block) %}{{ text.bookmark(block.anchor|default("")) }}{{ write(block.blocks) }}{% endmacro %}

{% set writers = {
  "Heading": heading,
  "Paragraph": paragraph,
  "Prose": prose,
  "Bullets": bullets,
  "Glossary": glossary,
  "Provenance": provenance,
  "Figure": figure,
  "Card": card,
  "SideBySide": side_by_side,
  "KeptTogether": group,
  "SmallPrint": group,
  "Table": tables.table,
  "Boxes": tables.boxes,
  "Grid": tables.grid,
  "Masthead": page_one.masthead,
  "ConclusionBox": page_one.conclusion,
  "Recommendation": page_one.recommendation,
  "Pictures": page_one.pictured,
  "Findings": page_one.findings,
  "SignOff": page_one.sign_off,
} %}

{% macro write(blocks) %}
{% for block in blocks %}
  {% set introduces = block.kind == "Paragraph" and (loop.first or loop.previtem.kind == "Heading") %}
  {{ paragraph(block, keep=not loop.last) if introduces else writers[block.kind](block) }}
{% endfor %}
{% endmacro %}
