{# Fails on each combination of `columns` that is duplicated or has a null. #}
{% test unique_combination_of_columns(model, columns) %}

select {{ columns | join(', ') }}, count(*) as row_count
from {{ model }}
group by all
having count(*) > 1 {% for column in columns %} or {{ column }} is null {% endfor %}

{% endtest %}
