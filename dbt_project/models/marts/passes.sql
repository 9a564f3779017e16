with plays as (select * from {{ ref('plays') }})

select * from plays where is_pass
