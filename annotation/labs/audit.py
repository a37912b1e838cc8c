"""The audit trail."""

import re
from collections.abc import Iterable

from django.core.cache import cache
from django.db import connections

from annotation.labs.models import AuditEvent, LabModel, Member, Topic

TABLE = AuditEvent._meta.db_table
ONE_VIEW_SECONDS = 15 * 60
REFUSAL = "The audit trail is append-only."
TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS audit_no_{verb} BEFORE {verb} ON {TABLE} "
        f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
        for verb in ("update", "delete")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$",
        f"CREATE OR REPLACE TRIGGER audit_no_change BEFORE UPDATE OR DELETE ON {TABLE} "
        "FOR EACH ROW EXECUTE FUNCTION audit_refuse()",
    ],
}

# The first that fits.
_TOPICS = {
    Topic.SIGN_INS: r"member\.(sign_|time_out)",
    Topic.VIEWS: r"case\.view",
    Topic.EXPORTS: r".*(export|download)|case\.draft",
    Topic.CHECKS: r"case\.(analyse|check|return|comment|answer|sign|reopen|override)",
    Topic.MODELS: r"(model|backbone|run|comparison)\.",
    Topic.DATA_SETS: r"(dataset|version|import|crop)\.|case\.terms",
    Topic.EDITS: r"(case|cell|patient|inbox)\.",
    Topic.ADMINISTRATION: "",
}


def record(actor: Member | None, action: str, target: LabModel, **details: object) -> None:
    """Append one event. Call it in the transaction that makes the change, and pass no identifier of a patient."""
    event(actor, action, target, **details).save()


def record_all(events: Iterable[AuditEvent]) -> None:
    AuditEvent.objects.bulk_create(events)


def record_view(actor: Member, case: LabModel) -> None:
    """A page reads its case many times, so a member's views of one case are recorded once a quarter of an hour."""
    key = f"viewed:{actor.pk}:{case.pk}"
    if not cache.get(key):
        record(actor, "case.view", case)
        cache.set(key, True, ONE_VIEW_SECONDS)


def event(actor: Member | None, action: str, target: LabModel, **details: object) -> AuditEvent:
    return AuditEvent(
        lab_id=target.lab_id,
        actor=actor,
        action=action,
        topic=topic_of(action),
        target_type=target._meta.model_name or "",
        target_id=str(target.pk),
        case_key=target.pk if target._meta.model_name == "case" else getattr(target, "case_id", None),
        details=details,
    )


def topic_of(action: str) -> Topic:
    return next(topic for topic, pattern in _TOPICS.items() if re.match(pattern, action))


def install_triggers(using: str, **signal: object) -> None:
    """Make the database refuse changes to events, after every migration: SQLite drops an altered table's triggers."""
    connection = connections[using]
    if TABLE in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in TRIGGERS[connection.vendor]:
                cursor.execute(statement)
