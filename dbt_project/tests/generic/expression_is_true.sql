{# Fails on each row of `model` for which the SQL `expression` is false. #}
{% test expression_is_true(model, expression) %}

select * from {{ model }} where not ({{ expression }})

{% endtest %}
