{# A reference document's style of the same name takes the place of each. Type sizes are in half points. #}
{% set accent = (style.accent|legible)[1:] %}

{% macro named(kind, id, name) %}
<w:style w:type="{{ kind }}" w:styleId="{{ id }}"{% if name.startswith("Report") %} w:customStyle="1"{% endif %}>
  <w:name w:val="{{ name }}"/>{{ caller() }}
</w:style>
{% endmacro %}

{% macro type(size=0, bold=none, colour="", caps=false) %}
<w:rPr>
  {% if bold is not none %}<w:b w:val="{{ bold|int }}"/>{% endif %}
  {% if caps %}<w:caps/>{% endif %}
  {% if colour %}<w:color w:val="{{ colour }}"/>{% endif %}
  {% if size %}<w:sz w:val="{{ size }}"/><w:szCs w:val="{{ size }}"/>{% endif %}
</w:rPr>
{% endmacro %}

{# `first` and `last` are settings that the format wants before and after the spacing. #}
{% macro paragraph(id, name, before, after, look, first="", last="") %}
{% call named("paragraph", id, name) %}
  <w:basedOn w:val="Normal"/><w:qFormat/>
  <w:pPr>{{ first|safe }}<w:spacing w:before="{{ before }}" w:after="{{ after }}" w:line="240" w:lineRule="auto"/>
    {{ last|safe }}</w:pPr>
  {{ look }}
{% endcall %}
{% endmacro %}

{% macro table(id, name, sides, ends, borders="") %}
{% call named("table", id, name) %}
  <w:tblPr>{% if borders %}<w:tblBorders>{{ borders }}</w:tblBorders>{% endif %}<w:tblCellMar>
    {% for side, room in (("top", ends), ("left", sides[0]), ("bottom", ends), ("right", sides[1])) %}
    <w:{{ side }} w:w="{{ room }}" w:type="dxa"/>
    {% endfor %}
  </w:tblCellMar></w:tblPr>
  {% if id == "ReportTable" %}
  <w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>
    <w:tcPr><w:tcBorders>{{ lines(["bottom"], "8A93A6") }}</w:tcBorders></w:tcPr></w:tblStylePr>
  {% endif %}
{% endcall %}
{% endmacro %}

{% macro lines(sides, colour, eighths=4) %}
{% for side in sides %}<w:{{ side }} w:val="single" w:sz="{{ eighths }}" w:color="{{ colour }}"/>{% endfor %}
{% endmacro %}

{% set muted = "566076" %}
{% set keep = "<w:keepNext/><w:keepLines/>" %}
{% set left = '<w:ind w:firstLine="0"/><w:jc w:val="left"/>' %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
  <w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>
    <w:sz w:val="19"/><w:szCs w:val="19"/><w:lang w:val="{{ document.language|plain }}"/></w:rPr></w:rPrDefault>
  <w:pPrDefault><w:pPr><w:spacing w:after="100" w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{{ paragraph("Title", "Title", 0, 60, type(40, true), keep) }}
{{ paragraph("Subtitle", "Subtitle", 0, 60, type(22)) }}
{{ paragraph("Heading1", "heading 1", 320, 100, type(26, true), keep, '<w:outlineLvl w:val="0"/>') }}
{{ paragraph("Heading2", "heading 2", 200, 60, type(21, true), keep, '<w:outlineLvl w:val="1"/>') }}
{{ paragraph("Caption", "caption", 180, 60, type(18, true), keep) }}
{{ paragraph("ListBullet", "List Bullet", 0, 60, "", '<w:numPr><w:numId w:val="%d"/></w:numPr>'|format(bullets)) }}
{{ paragraph("ReportLabel", "Report Label", 60, 40, type(15, true, muted, caps=true), keep) }}
{{ paragraph("ReportConclusion", "Report Conclusion", 0, 80, type(27, true), last=left) }}
{{ paragraph("ReportNote", "Report Note", 60, 120, type(16, colour=muted)) }}
{{ paragraph("ReportCell", "Report Cell", 0, 0, type(17), last=left) }}
{{ paragraph("ReportDenseCell", "Report Dense Cell", 0, 0, type(12), last=left) }}
{{ paragraph("ReportDefinition", "Report Definition", 0, 40, "", last='<w:ind w:left="2000" w:hanging="2000"/>') }}
{{ paragraph("ReportSignature", "Report Signature", 600, 0, type(16, colour=muted),
  "<w:pBdr>"|safe ~ lines(["top"], "8A93A6") ~ "</w:pBdr>"|safe) }}
{{ paragraph("ReportFooter", "Report Footer", 0, 0, type(15, colour=muted)) }}
{{ paragraph("ReportGap", "Report Gap", 0, 0, type(10)) }}
{% call named("character", "Hyperlink", "Hyperlink") %}
  <w:rPr><w:color w:val="1748A8"/><w:u w:val="single"/></w:rPr>
{% endcall %}
{% call named("character", "ReportSmall", "Report Small") %}{{ type(15, false, muted) }}{% endcall %}
{% call named("character", "ReportQuestion", "Report Question") %}{{ type(colour=accent) }}{% endcall %}
{% call named("character", "ReportFigure", "Report Figure") %}{{ type(32) }}{% endcall %}
{% call named("character", "ReportCode", "Report Code") %}
  <w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/></w:rPr>
{% endcall %}
{{ table("ReportTable", "Report Table", (70, 70), 35, lines(["bottom", "insideH"], "E3E6EC")) }}
{{ table("ReportMatrix", "Report Matrix", (10, 10), 45, lines(["insideH", "insideV"], "FFFFFF", 12)) }}
{{ table("ReportLayout", "Report Layout", (0, 170), 0) }}
{{ table("ReportBox", "Report Box", (200, 200), 60) }}
</w:styles>
