{% import "word/text.xml" as text with context %}
<w:p xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:pPr><w:pStyle w:val="{{ styles.ReportFooter }}"/><w:tabs><w:tab w:val="right" w:pos="{{ width }}"/></w:tabs></w:pPr>
{{ text.runs(document.page_footer) }}{{ text.tab() }}
{{ text.field("PAGE", text.run("1")) }}{{ text.run(" / ") }}{{ text.field("NUMPAGES", text.run("1")) }}
</w:p>
