ADMINS = {"admin"}
LEADS = {"lead", *ADMINS}
ANALYSTS = {"analyst", *LEADS}
SIGNED_IN = {"ingest", *ANALYSTS}
ANYONE = {"anonymous", *SIGNED_IN}
