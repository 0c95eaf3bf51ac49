<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reportgen">
{% for report in reports %}
{% set gates = report.get("gates", []) %}
  <testsuite name="{{ report.name }}" tests="{{ gates|length + 1 }}" failures="{{ gates|rejectattr('met')|list|length }}" errors="{{ 1 if report.error else 0 }}">
    <testcase classname="{{ report.name }}" name="report is written">{% if report.error %}<error message="{{ report.error }}"/>{% endif %}</testcase>
{% for gate in gates %}
    <testcase classname="{{ report.name }}" name="{{ gate.rule }}">{% if not gate.met %}<failure message="{{ gate.text }}"/>{% endif %}</testcase>
{% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
