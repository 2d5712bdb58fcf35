# Prometheus's alerting rules for a realm. docs/operating.md says what to do about each.
groups:
  - name: realmkeep
    rules:
      # The first half names the realm that is down. The second is for when there is no such job.
      - alert: RealmDown
        expr: up{job="realmkeep"} == 0 or on () absent(realmkeep_healthy)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "realmd is dead, hung or out of reach" }
      - alert: RealmUnhealthy
        expr: realmkeep_healthy == 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "/healthz names a problem; read it before any restart" }
      - alert: JournalBehind
        expr: realmkeep_journal_lag_seconds > 2
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "A crash would lose more play than usual" }
      - alert: MailboxFilling
        expr: realmkeep_fullest_mailbox_tasks > 4000
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "A dungeon is sent more than it can do" }
      - alert: TimersLate
        expr: histogram_quantile(0.99, rate(realmkeep_timer_lateness_seconds_bucket[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Monsters and interactions lag" }
      - alert: ScriptsFailing
        expr: rate(realmkeep_script_failures_total[5m]) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Handlers fail and are undone" }
      - alert: BridgeDropping
        expr: increase(realmkeep_bridge_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations: { summary: "The sidecar's history has gaps" }
      - alert: TracesDropping
        expr: increase(realmkeep_trace_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations: { summary: "Traces have gaps" }
      # The rest are for a cluster. All its nodes tell of the last two, and each is raised once.
      - alert: RealmPaused
        expr: realmkeep_cluster_paused == 1
        for: 15s
        labels: { severity: critical }
        annotations: { summary: "The node cannot reach the database, and play there stands still" }
      - alert: DungeonsWithoutNode
        expr: max without (instance) (realmkeep_cluster_dungeons_without_node) > 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "No node has taken over the dungeons of one that is gone" }
      # A node that is retired stays fenced for good, so this tells of each for an hour.
      - alert: NodeFenced
        expr: >-
          max without (instance, state) (
            realmkeep_cluster_nodes{state="fenced"}
              > min_over_time(realmkeep_cluster_nodes{state="fenced"}[1h]))
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "A node has left the cluster, and has not come back" }
