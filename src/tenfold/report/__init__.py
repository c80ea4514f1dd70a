"""Tables, statistics, plots and the MLflow mirror. Never imports torch."""
