"""Assets by study. Every asset defined in this package joins the graph.

A study that imports SciPy, scikit-learn, XGBoost or Altair is imported inside its function, since every run and every
refresh loads these modules.
"""
