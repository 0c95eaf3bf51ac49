{% import "words/batch.html" as say %}
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reportgen">
{% for entry in index.entries %}
  {% set name = entry.report.name %}
  {% set error = entry.report.error %}
  <testsuite name="{{ name }}" tests="{{ entry.tests }}" failures="{{ entry.failures }}"
    errors="{{ 1 if error else 0 }}">
    <testcase classname="{{ name }}" name="{{ say.is_written }}">
      {%- if error %}<error message="{{ error }}">{{ error }}</error>{% endif %}</testcase>
  {% for gate in entry.gates %}
    <testcase classname="{{ name }}" name="{{ gate.rule }}">
      {%- if not gate.met %}<failure message="{{ gate.text }}">{{ gate.text }}</failure>{% endif %}</testcase>
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
