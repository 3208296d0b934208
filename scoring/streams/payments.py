from scoring.streams.declaration import (
    CUSTOMER,
    TIME_HABITS,
    Bin,
    Campaigns,
    Component,
    Field,
    Habit,
    Kind,
    Link,
    Memory,
    Metric,
    Span,
    Stream,
)

DECLINED = {"status": ("declined",)}
APPROVED = {"status": ("approved", None)}

PAYMENTS = Stream(
    name="payments",
    noun="payment",
    contact="merchant",
    money="amount",
    own_fields=(
        Field("amount", Kind.MONEY, identifies=True),
        Field("currency"),
        Field("merchant", identifies=True),
        Field("status", Kind.CHOICE, ("approved", "declined"), identifies=True),
        Field("country"),
    ),
    metrics=(
        Metric("amount", "Amount", "Tried to pay {}", (4, 6, 15), weight=2, newcomer_share=0.3, sums="amount"),
        Metric("count", "Payments", "Made {} payments", (3, 6, 20)),
        Metric(
            "declines",
            "Declines",
            "Had {} payments declined",
            (1.5, 2, 4),
            weight=1.5,
            newcomer_share=0.5,
            where=DECLINED,
        ),
        Metric("new_merchants", "New merchants", "Paid {} new merchants", (2, 4, 10), new="merchant"),
        Metric("new_countries", "New countries", "Paid in {} new countries", (1, 1, 2), new="country"),
        Metric("new_currencies", "New currencies", "Paid in {} new currencies", (0.7, 1, 2), new="currency"),
    ),
    size="amount",
    memories=(
        Memory("merchant", ("merchant",), 84, vouches=True),
        Memory("country", ("country",), 10, infrastructure=True),
        Memory("currency", ("currency",), 6, infrastructure=True),
    ),
    components=(
        Component(
            "outcome",
            "Outcome",
            (Bin("that went through", 0.97, 0.75, APPROVED), Bin("that was declined", 0.03, 0.25, DECLINED)),
        ),
        Component(
            "amount",
            "Amount",
            (
                Bin("of a tiny amount", 0.03, 0.12, {"charge": Span(0)}),
                Bin("of a small amount", 0.27, 0.06, {"charge": Span(0.1)}),
                Bin("of an ordinary amount", 0.4, 0.12, {"charge": Span(0.6)}),
                Bin("of a fair amount", 0.2, 0.2, {"charge": Span(1.8)}),
                Bin("of a large amount", 0.075, 0.22, {"charge": Span(4)}),
                Bin("of a very large amount", 0.02, 0.18, {"charge": Span(10)}),
                Bin("of a huge amount", 0.005, 0.1, {"charge": Span(30)}),
            ),
        ),
        Component(
            "merchant",
            "Merchant",
            (
                Bin("to a usual merchant", 0.6, 0.15),
                Bin("to an unfamiliar merchant ({merchant})", 0.38, 0.55, new="merchant"),
                Bin("in an unfamiliar country ({country})", 0.02, 0.3, new="country"),
            ),
        ),
    ),
    links=(
        Link("merchant", "Merchant", "merchant", {}, campaigns=True, memory="merchant", can_be_breached=True),
        Link("country", "Country", "country", {}, specific=False, memory="country"),
        CUSTOMER,
    ),
    campaigns=Campaigns(
        miss=DECLINED,
        hit=APPROVED,
        usual_misses=0.05,
        least_misses=0.3,
        missed="had payments declined on {}",
        was_hit="were charged",
        own_hit="this account was charged",
    ),
    habits=(
        Habit("declined", "that were declined", DECLINED),
        Habit("tiny", "of a tiny amount", {"charge": Span(0, 0.1)}),
        Habit("large", "of a large amount", {"charge": Span(4)}),
        Habit("new", "to a new merchant", {}, new=True),
        *TIME_HABITS,
    ),
    listed=("merchant", "account"),
    repeat_weight=0.7,
)
