{# Paragraphs, and what stands inside them. No word is written in this folder. #}
{% set tones = {
  "serious": ("8F1A13", "FDE2DF"),
  "worse": ("8F1A13", "FDE2DF"),
  "caution": ("6D3C00", "FDEEC3"),
  "better": ("0A5544", "D3EFE7"),
  "good": ("0A5544", "D3EFE7"),
} %}
{% set muted = "566076" %}

{% macro shading(fill) %}{% if fill %}<w:shd w:val="clear" w:color="auto" w:fill="{{ fill }}"/>{% endif %}{% endmacro %}

{% macro run(words, bold=false, colour="", fill="", look="", is_rtl=false, italic=false, size=0) %}
<w:r><w:rPr>
  {%- if look %}<w:rStyle w:val="{{ styles[look] }}"/>{% endif %}
  {% if bold %}<w:b/><w:bCs/>{% endif %}
  {% if italic %}<w:i/>{% endif %}
  {% if colour %}<w:color w:val="{{ colour }}"/>{% endif %}
  {% if size %}<w:sz w:val="{{ size }}"/>{% endif %}
  {{- shading(fill) }}{% if is_rtl %}<w:rtl/>{% endif -%}
</w:rPr>
  {%- for line in words.split("\n") %}{% if not loop.first %}<w:br/>{% endif -%}
    <w:t xml:space="preserve">{{ line }}</w:t>
  {%- endfor -%}
</w:r>
{% endmacro %}

{% macro runs(text, bold=false, colour="", look="") %}
{% for one in text.runs %}{{ run(one.text, bold or one.is_strong, colour, "", look, one.is_isolated) }}{% endfor %}
{% endmacro %}

{% macro space() %}{{ run(" ") }}{% endmacro %}
{% macro line_break() %}<w:r><w:br/></w:r>{% endmacro %}
{% macro tab() %}<w:r><w:tab/></w:r>{% endmacro %}

{% macro badge(mark) %}
{% set colour, fill = tones.get(mark.tone, ("3D475C", "E9ECF2")) %}
{{ run("\u00a0" ~ mark.text|plain ~ "\u00a0", true, colour, fill) }}
{% endmacro %}

{% macro note_below(text) %}{% if text %}{{ line_break() }}{{ runs(text, look="ReportSmall") }}{% endif %}{% endmacro %}

{# `indent` counts steps, and the first line hangs out by one if `hangs`. #}
{% macro paragraph(look="Normal", keep=false, align="", indent=0, hangs=false) %}
<w:p><w:pPr><w:pStyle w:val="{{ styles[look] }}"/>
  {%- if keep %}<w:keepNext/>{% endif %}
  {% if indent %}<w:ind w:left="{{ 340 * indent }}" w:hanging="{{ 340 if hangs else 0 }}"/>{% endif %}
  {% if align %}<w:jc w:val="{{ align }}"/>{% endif -%}
</w:pPr>{{ caller() }}</w:p>
{% endmacro %}

{% macro line(text, look="Normal", keep=false, align="", bold=false, colour="") %}
{% call paragraph(look, keep, align) %}{{ runs(text, bold, colour) }}{% endcall %}
{% endmacro %}

{% macro gap() %}{% call paragraph("ReportGap") %}{% endcall %}{% endmacro %}

{% macro field(code, shown) %}
<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText xml:space="preserve"> {{ code }} </w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>{{ shown }}<w:r><w:fldChar w:fldCharType="end"/></w:r>
{% endmacro %}

{# Word numbers the captions of each `sequence` itself, so they stay right when pasted elsewhere. #}
{% macro caption(number, words, sequence) %}
{% set before, digits, after = around_its_number(number) %}
{% call paragraph("Caption", keep=true) %}
  {{ run(before) }}{{ field("SEQ " ~ sequence ~ " \\* ARABIC", run(digits)) }}{{ run(after ~ "\u2002") }}
  {{ runs(words) }}
{% endcall %}
{% endmacro %}

{% macro bookmark(anchor) %}
{% if anchor %}<w:bookmarkStart w:name="{{ anchor|replace('-', '_') }}"/><w:bookmarkEnd/>{% endif %}
{% endmacro %}

{% macro link(target) %}
{% if target %}
  {{ space() }}
  <w:hyperlink w:anchor="{{ target.anchor|replace('-', '_') }}">{{ runs(target.text, look="Hyperlink") }}</w:hyperlink>
{% endif %}
{% endmacro %}

{% macro picture(placed, description) %}
{% set size %}cx="{{ (635 * placed.width)|int }}" cy="{{ (635 * placed.height)|int }}"{% endset %}
<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
  <wp:extent {{ size }}/><wp:docPr name="{{ placed.link }}" descr="{{ description|plain }}"/>
  <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
    <pic:nvPicPr><pic:cNvPr id="0" name="{{ placed.link }}"/><pic:cNvPicPr/></pic:nvPicPr>
    <pic:blipFill><a:blip r:embed="{{ placed.link }}">
      {% if placed.svg_link %}
      <a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}">
        <asvg:svgBlip r:embed="{{ placed.svg_link }}"/></a:ext></a:extLst>
      {% endif %}
    </a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
    <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {{ size }}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>
  </pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r>
{% endmacro %}
