<w:abstractNum xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:multiLevelType w:val="singleLevel"/>
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:lvlJc w:val="left"/>
  <w:pPr><w:ind w:left="340" w:hanging="340"/></w:pPr></w:lvl>
</w:abstractNum>
