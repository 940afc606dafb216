# Analyses name `published` and `quality` outright: ref() would read `candidate`, which may hold a stopped build.
analyses:
  - name: payment_gaps_by_cause
    description: Why do payments differ from prices and freight? Orders more than one real apart, by likely cause.
  - name: late_sellers
    description: Who delivers late? The 20 sellers with the most late orders.
  - name: reviews_by_punctuality
    description: What does a late delivery cost in reviews? Scores of late orders against those on time.
  - name: money_in_quarantine
    description: How much money is set aside, and by which rules? Sources may hold the same money, so do not add them.
  - name: rules_that_fail_most
    description: Which rules keep catching rows? Each rule's runs that failed, warned or set rows aside.
