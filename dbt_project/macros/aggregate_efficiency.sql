{# Aggregate expressions over runs and dropbacks, for a grouped query over int_snaps. #}
{% macro aggregate_efficiency() %}
    count(*) as plays,
    avg(epa) as epa_per_play,
    avg(is_success::int) as success_rate,
    avg(cpoe) as cpoe
{% endmacro %}
