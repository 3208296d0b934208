from scoring.streams.declaration import Field, Kind, Metric, Stream

# A source that does not say which way a call went is listing what its accounts dialled.
OUT = {"direction": ("out", None)}
ABROAD = {**OUT, "international": (True,)}
DEAR = {**OUT, "dear": (True,)}

CALLS = Stream(
    name="calls",
    noun="call",
    contact="number",
    money="cost",
    # A transfer to an extension must not hide the costly leg before it.
    prefers=(OUT, DEAR, ABROAD, {"status": ("answered", "active")}),
    own_fields=(
        Field("number", identifies=True),
        Field("direction", Kind.CHOICE, ("out", "in"), identifies=True),
        Field("duration", Kind.SECONDS, identifies=True),
        Field("cost", Kind.MONEY),
        Field("currency"),
        Field("status", Kind.CHOICE, ("answered", "unanswered", "failed", "active"), identifies=True),
        Field("ip", identifies=True),
        Field("origin"),
        Field("leg", per_record=True),
        Field("answer_time", Kind.TIME, per_record=True),
        Field("country", derived=True, follows="number"),
        Field("number_type", derived=True, follows="number"),
        Field("international", Kind.FLAG, derived=True, follows="number"),
        Field("dear", Kind.FLAG, derived=True, follows="number"),
        Field("estimated", Kind.FLAG, derived=True),
    ),
    metrics=(
        Metric("cost", "Cost", "Spent {}", (40, 80, 200), weight=1.5, sums="cost"),
        Metric("duration", "Talk time", "Talked for {}", (3600, 7200, 21600), sums="duration", where=OUT),
        Metric("count", "Calls made", "Made {} calls", (10, 20, 60), where=OUT),
        Metric(
            "failed",
            "Failed attempts",
            "Made {} calls that did not connect",
            (10, 16, 40),
            weight=0.5,
            where={**OUT, "status": ("unanswered", "failed")},
        ),
        Metric("international", "Calls abroad", "Made {} calls abroad", (4, 6, 15), newcomer_share=0.3, where=ABROAD),
        Metric(
            "dear_count",
            "Calls to high-cost numbers",
            "Made {} calls to high-cost numbers",
            (2, 3, 6),
            weight=1.5,
            newcomer_share=0.8,
            where=DEAR,
        ),
        Metric(
            "dear_duration",
            "Talk time to high-cost numbers",
            "Talked for {} to high-cost numbers",
            (600, 900, 1800),
            weight=1.5,
            newcomer_share=0.8,
            sums="duration",
            where=DEAR,
        ),
        Metric("new_numbers", "New numbers", "Called {} new numbers", (6, 10, 25), new="number", memory=64, where=OUT),
        Metric(
            "new_countries",
            "New countries",
            "Called {} new countries",
            (1, 1.5, 3),
            weight=1.5,
            newcomer_share=0.5,
            new="country",
            memory=24,
            where=ABROAD,
        ),
        Metric(
            "incoming", "Calls received", "Received {} calls", (12, 25, 70), weight=0.5, where={"direction": ("in",)}
        ),
    ),
)
