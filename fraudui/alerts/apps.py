from django.apps import AppConfig
from django.db.models.signals import post_save


class AlertsConfig(AppConfig):
    name = "fraudui.alerts"

    def ready(self) -> None:
        from fraudui.alerts.cases import on_history_entry

        post_save.connect(on_history_entry, "cases.HistoryEntry")
