"""Training, mining and evaluation. Only this package needs XGBoost, scikit-learn and mlxtend."""
