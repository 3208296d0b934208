EVERY = {"ingest.run_jobs": (20, "slow")}
