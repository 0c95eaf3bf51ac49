{# The body of the Word file. Lengths are in twips, and `width` is that of the text. #}
{% import "word/blocks.xml" as blocks with context %}
{% import "word/text.xml" as text with context %}
<w:body xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"
  xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main">
{% for section in document.every_section %}
  {% if section.shows_title %}
    {% call text.paragraph("Heading1") %}
      {{ text.bookmark(section.name) }}{{ text.runs(section.title) }}
    {% endcall %}
  {% endif %}
  {{ blocks.write(section.blocks) }}
{% endfor %}
{# Word needs a paragraph after a table. #}
{{ text.gap() }}
</w:body>
