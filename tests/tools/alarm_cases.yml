# Input for `promtool test rules`. Each check lists all the alarms that fire, so it also shows that
# no other does. A series has a value every 15 s: `1x8` is 1 until 2m, and `0+3x8` rises by 3.
rule_files: [alarms.yml]
evaluation_interval: 15s

tests:
  - name: a realm that dies is down after a minute, and no longer once it is back
    interval: 15s
    input_series:
      - { series: 'up{job="realmkeep", instance="a"}', values: 1x8 0x11 1x8 }
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x8 stale _x11 1x8 }
    promql_expr_test:
      - expr: &firing count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - { expr: *firing, eval_time: 3m, exp_samples: [] }
      - { expr: *firing, eval_time: 3m30s, exp_samples: [{ labels: '{alertname="RealmDown", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 6m, exp_samples: [] }

  - name: a restart raises nothing, though it resets the counters
    interval: 15s
    input_series:
      - { series: 'up{job="realmkeep", instance="a"}', values: 1x8 0 0 1x40 }
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x8 stale _ 1x40 }
      - { series: 'realmkeep_script_failures_total{instance="a"}', values: 900x8 stale _ 0x40 }
      - { series: 'realmkeep_bridge_dropped_total{instance="a"}', values: 70x8 stale _ 0x40 }
      - { series: 'realmkeep_trace_dropped_total{instance="a"}', values: 70x8 stale _ 0x40 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 3m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 12m, exp_samples: [] }

  - name: one dead realm is named among living ones, and other jobs are not ours
    interval: 15s
    input_series:
      - { series: 'up{job="realmkeep", instance="a"}', values: 1x20 }
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'up{job="realmkeep", instance="b"}', values: 0x20 }
      - { series: 'up{job="node", instance="c"}', values: 0x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [{ labels: '{alertname="RealmDown", instance="b"}', value: 1 }] }

  - name: a realm that Prometheus was never told of is down
    interval: 15s
    input_series:
      - { series: 'up{job="node", instance="c"}', values: 1x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 30s, exp_samples: [] }
      - { expr: *firing, eval_time: 2m, exp_samples: [{ labels: '{alertname="RealmDown"}', value: 1 }] }

  - name: a realm is missed under any name of its job
    interval: 15s
    input_series:
      - { series: 'up{job="game", instance="a"}', values: 1x8 0x12 }
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x8 stale }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 4m, exp_samples: [{ labels: '{alertname="RealmDown"}', value: 1 }] }

  - name: a problem must last for 30 s
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x4 0 0 1x5 0x7 1x4 }
    promql_expr_test:
      - { expr: *firing, eval_time: 1m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 4m, exp_samples: [{ labels: '{alertname="RealmUnhealthy", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 5m30s, exp_samples: [] }

  - name: the journal must be over 2 s behind for a minute
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_journal_lag_seconds{instance="a"}', values: 2x8 30 30 0 2.1x8 0x4 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 2m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 4m30s, exp_samples: [{ labels: '{alertname="JournalBehind", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 6m, exp_samples: [] }

  - name: a mailbox must have over 4,000 tasks for a minute
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_fullest_mailbox_tasks{instance="a"}', values: 4000x8 16000 16000 0 4001x8 0x4 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 2m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 4m30s, exp_samples: [{ labels: '{alertname="MailboxFilling", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 6m, exp_samples: [] }

  - name: one timer in twenty is late
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.025"}', values: 0+950x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.1"}', values: 0+950x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.25"}', values: 0+1000x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="+Inf"}', values: 0+1000x60 }
    promql_expr_test:
      - { expr: *firing, eval_time: 4m, exp_samples: [] }
      - { expr: *firing, eval_time: 7m, exp_samples: [{ labels: '{alertname="TimersLate", instance="a"}', value: 1 }] }

  - name: one late timer in two hundred is let pass
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.025"}', values: 0+995x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.1"}', values: 0+995x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.25"}', values: 0+1000x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="+Inf"}', values: 0+1000x60 }
    promql_expr_test:
      - { expr: *firing, eval_time: 14m, exp_samples: [] }

  - name: a realm with no timers is not late
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="0.1"}', values: 0x60 }
      - { series: 'realmkeep_timer_lateness_seconds_bucket{instance="a", le="+Inf"}', values: 0x60 }
    promql_expr_test:
      - { expr: *firing, eval_time: 14m, exp_samples: [] }

  - name: scripts fail every 5 s, until they are mended
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_script_failures_total{instance="a"}', values: 0+3x60 180x40 }
    promql_expr_test:
      - { expr: *firing, eval_time: 9m, exp_samples: [] }
      - { expr: *firing, eval_time: 14m, exp_samples: [{ labels: '{alertname="ScriptsFailing", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 21m, exp_samples: [] }

  - name: a failure every 15 s is let pass
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_script_failures_total{instance="a"}', values: 0+1x100 }
    promql_expr_test:
      - { expr: *firing, eval_time: 20m, exp_samples: [] }

  - name: one dropped event is told of for ten minutes
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_bridge_dropped_total{instance="a"}', values: 0x8 1x60 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 3m, exp_samples: [{ labels: '{alertname="BridgeDropping", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 13m, exp_samples: [] }

  - name: one dropped trace is told of for ten minutes
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_trace_dropped_total{instance="a"}', values: 0x8 1x60 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 3m, exp_samples: [{ labels: '{alertname="TracesDropping", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 13m, exp_samples: [] }

  - name: a node is paused for a minute, and another for a moment
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_cluster_paused{instance="a"}', values: 0x7 1x4 0x20 }
      - { series: 'realmkeep_cluster_paused{instance="b"}', values: 0x8 1 0x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - { expr: *firing, eval_time: 2m15s, exp_samples: [{ labels: '{alertname="RealmPaused", instance="a"}', value: 1 }] }
      - { expr: *firing, eval_time: 4m, exp_samples: [] }

  - name: a failover raises nothing, and dungeons that no node takes are told of once
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x200 }
      - { series: 'realmkeep_cluster_dungeons_without_node{instance="a"}', values: 0x3 4 0x6 4x20 }
      - { series: 'realmkeep_cluster_dungeons_without_node{instance="b"}', values: 0x3 4 0x6 4x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 1m, exp_samples: [] }
      - { expr: *firing, eval_time: 4m, exp_samples: [{ labels: '{alertname="DungeonsWithoutNode"}', value: 1 }] }

  - name: a node's restart raises nothing, and one that stays away is told of once, for an hour
    interval: 15s
    input_series:
      - { series: 'realmkeep_healthy{instance="a"}', values: 1x400 }
      - { series: 'realmkeep_cluster_nodes{instance="a", state="fenced"}', values: 0x3 1x2 0x12 1x380 }
      - { series: 'realmkeep_cluster_nodes{instance="b", state="fenced"}', values: 0x3 1x2 0x12 1x380 }
    promql_expr_test:
      - { expr: *firing, eval_time: 1m30s, exp_samples: [] }
      - { expr: *firing, eval_time: 7m, exp_samples: [{ labels: '{alertname="NodeFenced"}', value: 1 }] }
      - { expr: *firing, eval_time: 70m, exp_samples: [] }
