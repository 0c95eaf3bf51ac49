{# Tables and matrices, and the frames that set blocks side by side. #}
{% import "word/text.xml" as text with context %}
{% set padding = 170 %}
{% set shades = {true: ("FAFBFC", "E9F7F2", "C9EBE0", "9FDAC7"), false: ("FAFBFC", "FDF0EE", "FBD3CE", "F5ACA3")} %}

{% macro frame(widths, look="ReportLayout", title="") %}
<w:tbl>
<w:tblPr><w:tblStyle w:val="{{ styles[look] }}"/><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/>
  <w:tblLook w:val="{{ '0620' if title else '0600' }}"/>
  {% if title %}<w:tblCaption w:val="{{ title|plain|truncate(255) }}"/>{% endif %}
</w:tblPr>
<w:tblGrid>{% for own in widths %}<w:gridCol w:w="{{ own|int }}"/>{% endfor %}</w:tblGrid>
{{ caller() }}
</w:tbl>
{% endmacro %}

{% macro row(is_heading=false) %}
<w:tr><w:trPr><w:cantSplit/>{% if is_heading %}<w:tblHeader/>{% endif %}</w:trPr>{{ caller() }}</w:tr>
{% endmacro %}

{% macro cell(own_width, fill="", level="center", span=1, borders="") %}
<w:tc><w:tcPr><w:tcW w:w="{{ own_width|int }}" w:type="dxa"/>
  {%- if span > 1 %}<w:gridSpan w:val="{{ span }}"/>{% endif %}
  {% if borders %}<w:tcBorders>{{ borders }}</w:tcBorders>{% endif %}
  {{- text.shading(fill) }}<w:vAlign w:val="{{ level }}"/></w:tcPr>{{ caller() }}</w:tc>
{% endmacro %}

{% macro border(side, colour, eighths=4) %}
<w:{{ side }} w:val="single" w:sz="{{ eighths }}" w:color="{{ colour }}"/>
{% endmacro %}

{# A bar repeats the figures of its row, so those describe it. #}
{% macro in_words(cells) %}
{% for one in cells if one.kind in ("RowName", "Words", "Number") %}
  {{ one.text|plain }} {{ one.note|plain }}
{% endfor %}
{% endmacro %}

{% macro content(one, cells, room) %}
{% if one.kind == "Explanation" %}
  {{ text.runs(one.question, look="ReportQuestion") }}{{ text.space() }}{{ text.runs(one.answer) }}
{% elif one.kind == "Plot" %}
  {{ text.picture(pictures.bar(one.bar, room), in_words(cells).unescape()) if one.bar }}
{% elif one.kind == "Fill" %}
  {{ text.picture(pictures.fill(one, room), in_words(cells).unescape()) }}
{% elif one.kind == "Thumbnail" %}
  {{ text.picture(pictures.given(one.url, room, 1250), one.description) }}
{% else %}
  {{ text.runs(one.text) }}
  {% for badge in one.badges|default(()) %}{{ text.space() if one.text }}{{ text.badge(badge) }}{% endfor %}
  {{ text.note_below(one.note) if one.text else text.runs(one.note, look="ReportSmall") }}
{% endif %}
{% endmacro %}

{% macro table(block) %}
{% set widths = column_widths(block, width) %}
{% set is_short = block.rows|length <= 12 %}
{{ text.caption(block.number, block.caption, "Table") }}
{% call frame(widths, "ReportTable", block.caption) %}
  {% call row(is_heading=true) %}
    {% for column in block.columns %}
      {% call cell(widths[loop.index0], level="bottom") %}
        {% call text.paragraph("ReportCell", true, "right" if column.kind == "number") %}
          {{ text.runs(column.heading) }}{{ text.runs(column.scale, look="ReportSmall") }}
        {% endcall %}
      {% endcall %}
    {% endfor %}
  {% endcall %}
  {% for line in block.rows %}
    {% set keep = block.note if loop.last else is_short %}
    {% call row() %}
      {% if line.kind == "GroupHeading" %}
        {% call cell(widths|sum, span=widths|length) %}{% call text.paragraph("ReportCell", true) %}
          {{ text.runs(line.text, true) }}{{ text.space() }}{{ text.runs(line.note, look="ReportSmall") }}
        {% endcall %}{% endcall %}
      {% else %}
        {% for one in line.cells %}
          {% set own_width = widths[loop.index0] %}
          {% call cell(own_width) %}{% call text.paragraph("ReportCell", keep, "right" if one.kind == "Number") %}
            {{ content(one, line.cells, own_width - padding) }}
          {% endcall %}{% endcall %}
        {% endfor %}
      {% endif %}
    {% endcall %}
  {% endfor %}
{% endcall %}
{{ text.line(block.note, "ReportNote") if block.note else text.gap() }}
{% endmacro %}

{% macro matrix(block, look) %}
{% set widths = [0.2 * width] + [0.8 * width / block.headings|length] * block.headings|length %}
{{ text.caption(block.number, block.caption, "Table") }}
{% call frame(widths, "ReportMatrix", block.caption) %}
  {% call row(is_heading=true) %}
    {% call cell(widths[0], level="bottom") %}{{ text.line(block.corner, look, true, colour=text.muted) }}{% endcall %}
    {% for heading in block.headings %}
      {% call cell(widths[1], level="bottom") %}{{ text.line(heading, look, true, "center", true) }}{% endcall %}
    {% endfor %}
  {% endcall %}
  {% for line in block.rows %}
    {% set keep = not loop.last %}
    {% call row() %}
      {% call cell(widths[0]) %}{{ text.line(line.heading, look, keep, bold=true) }}{% endcall %}
      {{ matrix_cells[block.kind](line, widths[1], look, keep) }}
    {% endcall %}
  {% endfor %}
{% endcall %}
{{ text.gap() }}
{% endmacro %}

{% macro boxes_in(line, own_width, look, keep) %}
{% for box in line.boxes %}
  {% set colour, fill = text.tones["good" if box.is_right else "worse"] %}
  {% call cell(own_width, fill) %}{% call text.paragraph(look, keep, "center") %}
    {{ text.runs(box.count, colour=colour, look="ReportFigure") }}{{ text.line_break() }}
    {{ text.runs(box.meaning, colour=colour) }}{{ text.line_break() }}{{ text.runs(box.term, colour=colour) }}
  {% endcall %}{% endcall %}
{% endfor %}
{% endmacro %}

{% macro squares_in(line, own_width, look, keep) %}
{% for square in line.squares %}
  {% call cell(own_width, shades[square.is_right][square.shade]) %}{% call text.paragraph(look, keep, "center") %}
    {{ text.runs(square.count, square.is_right) }}
    {% if square.share %}{{ text.line_break() }}{{ text.runs(square.share, colour=text.muted) }}{% endif %}
  {% endcall %}{% endcall %}
{% endfor %}
{% for total in line.totals %}
  {% call cell(own_width) %}{{ text.line(total, look, keep, "center", colour=text.muted) }}{% endcall %}
{% endfor %}
{% endmacro %}

{% set matrix_cells = {"Boxes": boxes_in, "Grid": squares_in} %}
{% macro boxes(block) %}{{ matrix(block, "ReportCell") }}{% endmacro %}
{% macro grid(block) %}
{{ matrix(block, "ReportDenseCell" if block.density == "dense" else "ReportCell") }}
{% endmacro %}
