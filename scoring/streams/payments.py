from scoring.streams.declaration import Field, Kind, Metric, Stream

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
            where={"status": ("declined",)},
        ),
        Metric("new_merchants", "New merchants", "Paid {} new merchants", (2, 4, 10), new="merchant", memory=64),
        Metric("new_countries", "New countries", "Paid in {} new countries", (1, 1, 2), new="country", memory=8),
        Metric("new_currencies", "New currencies", "Paid in {} new currencies", (0.7, 1, 2), new="currency", memory=4),
    ),
)
