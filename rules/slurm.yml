# yaml-language-server: $schema=../schemas/rules.schema.json
# The known issues of Slurm's test suite. Use it with `--rules slurm`, the tested version, and the cluster's TLSType
# as a fact. The order matters: the first rule that matches gives the verdict.
version: 1
rules:
  - id: slurm-con-set-polling
    title: slurmrestd aborts when it polls a connection that has neither input nor output
    explains: any
    fixed-in: 25.05
    match:
      crash:
        binary: sbin/slurmrestd
        signal: SIGABRT
        functions: [con_set_polling, _handle_connection]
        files: [src/conmgr/con.c, src/conmgr/watch.c]
        text: 'has_in || has_out'
    examples:
      hits:
        - crash: &crash-con-set-polling
            binary: /usr/sbin/slurmrestd
            signal: SIGABRT
            frames: [con_set_polling at src/conmgr/con.c, _handle_connection at src/conmgr/watch.c]
            text: 'has_in || has_out'
          version: 24.11.6
          verdict: expected
        - { crash: *crash-con-set-polling, version: 25.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-con-set-polling, text: another assertion }

  - id: slurm-connection-fini
    title: slurmdbd aborts on an invalid mutex while it closes a connection
    explains: any
    fixed-in: 25.05
    match:
      crash:
        binary: sbin/slurmdbd
        signal: SIGABRT
        functions: [fatal_abort, _connection_fini_callback, '*_service_connection']
        files: [src/common/log.c, src/slurmdbd/rpc_mgr.c]
        text: pthread_mutex_lock
    examples:
      hits:
        - crash: &crash-connection-fini
            binary: /usr/sbin/slurmdbd
            signal: SIGABRT
            frames:
              - fatal_abort at src/common/log.c
              - _connection_fini_callback at src/slurmdbd/rpc_mgr.c
              - _service_connection
            text: pthread_mutex_lock
          version: 24.11.6
          verdict: expected
        - { crash: *crash-connection-fini, version: 25.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-connection-fini, text: pthread_cond_wait }

  - id: slurm-22310
    title: slurmdbd crashes serving a connection as it shuts down
    issue: https://support.schedmd.com/show_bug.cgi?id=22310
    explains: any
    fixed-in: 26.05
    match:
      crash:
        binary: sbin/slurmdbd
        signal: SIGSEGV
        functions: ['*_service_connection']
        files: [src/common/persist_conn.c]
    examples:
      hits:
        - crash: &crash-22310
            binary: /usr/sbin/slurmdbd
            signal: SIGSEGV
            frames: [_service_connection at src/common/persist_conn.c]
          version: 25.11.7
          verdict: expected
        - { crash: *crash-22310, version: 26.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-22310, signal: SIGBUS }

  - id: slurm-22326
    title: slurmdbd aborts searching a list that is gone
    issue: https://support.schedmd.com/show_bug.cgi?id=22326
    explains: any
    fixed-in: 25.05
    match:
      crash:
        binary: sbin/slurmdbd
        signal: SIGABRT
        functions: [_list_find_first_lock, _process_service_connection]
        files: [src/common/list.c, src/slurmdbd/proc_req.c]
        text: 'l != NULL'
    examples:
      hits:
        - crash: &crash-22326
            binary: /usr/sbin/slurmdbd
            signal: SIGABRT
            frames:
              - _list_find_first_lock at src/common/list.c
              - _init_conn at src/slurmdbd/proc_req.c
              - _process_service_connection
            text: 'l != NULL'
          version: 24.11.6
          verdict: expected
        - { crash: *crash-22326, version: 25.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-22326, text: another assertion }

  - id: slurm-22370
    title: slurmd crashes passing a reply on to slurmstepd over TLS
    issue: https://support.schedmd.com/show_bug.cgi?id=22370
    explains: any
    fixed-in: 25.11
    match:
      crash:
        binary: sbin/slurmd
        signal: SIGSEGV
        functions: [_pack_buf_msg, _slurmd_pack_msg_to_stepd, _on_data_local_socket]
        files: [src/common/stepd_proxy.c]
    examples:
      hits:
        - crash: &crash-22370
            binary: /usr/sbin/slurmd
            signal: SIGSEGV
            frames: [_pack_buf_msg, _slurmd_pack_msg_to_stepd at src/common/stepd_proxy.c, _on_data_local_socket]
          version: 25.05.10
          verdict: expected
        - { crash: *crash-22370, version: 25.11.0, verdict: regression }
      misses:
        - crash: { <<: *crash-22370, binary: /usr/sbin/slurmdbd }

  - id: slurm-24122
    title: slurmctld aborts when it receives after its connection plugin is unloaded
    issue: https://support.schedmd.com/show_bug.cgi?id=24122
    explains: any
    fixed-in: [25.05.8, 25.11.5]
    affected: '<25.05.8 || >=25.11 <25.11.5'
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGABRT
        functions: [conn_g_recv, _fwd_tree_thread]
        files: [src/interfaces/conn.c, src/common/slurm_protocol_socket.c, src/common/forward.c]
        text: 'plugin_inited == PLUGIN_INITED'
    examples:
      hits:
        - crash: &crash-24122
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames:
              - conn_g_recv at src/interfaces/conn.c
              - _recv_timeout at src/common/slurm_protocol_socket.c
              - _fwd_tree_thread at src/common/forward.c
            text: 'plugin_inited == PLUGIN_INITED'
          version: 25.05.7
          verdict: expected
        - { crash: *crash-24122, version: 25.05.8, verdict: regression }
        - { crash: *crash-24122, version: 25.11.4, verdict: expected }
        - { crash: *crash-24122, version: 25.11.5, verdict: regression }
      misses:
        - crash: { <<: *crash-24122, text: another assertion }

  - id: slurm-24562
    title: a daemon aborts using the accounting plugin after it is unloaded
    issue: https://support.schedmd.com/show_bug.cgi?id=24562
    explains: any
    fixed-in: 25.11.7
    match:
      crash:
        signal: SIGABRT
        files: [src/interfaces/accounting_storage.c]
        text: plugin_inited != PLUGIN_NOT_INITED
        any:
          - { binary: sbin/slurmdbd, functions: [acct_storage_g_close_connection] }
          - { binary: sbin/slurmctld, functions: [clusteracct_storage_g_node_up] }
    examples:
      hits:
        - crash: &crash-24562
            binary: /usr/sbin/slurmdbd
            signal: SIGABRT
            frames: [acct_storage_g_close_connection at src/interfaces/accounting_storage.c]
            text: plugin_inited != PLUGIN_NOT_INITED
          version: { '*': 26.05.0, slurmdbd: 25.11.6 }
          verdict: expected
        - crash:
            <<: *crash-24562
            binary: /usr/sbin/slurmctld
            frames: [clusteracct_storage_g_node_up at src/interfaces/accounting_storage.c]
          version: 25.11.7
          verdict: regression
      misses:
        - crash: { <<: *crash-24562, binary: /usr/sbin/slurmctld }

  - id: slurm-24708
    title: a job completes without its last step's exit code
    issue: https://support.schedmd.com/show_bug.cgi?id=24708
    explains: any
    fixed-in: 26.05
    version-of: slurmstepd
    match:
      message: jobcomp DerivedExitCode
    examples:
      hits:
        - { message: jobcomp DerivedExitCode should be 2, version: 25.11.7, verdict: expected }
        - { message: jobcomp DerivedExitCode should be 2, version: 26.05.0, verdict: regression }
      misses:
        - message: jobcomp ExitCode should be 2

  - id: slurm-24853
    title: slurmdbd aborts starting the thread of a persistent connection
    issue: https://support.schedmd.com/show_bug.cgi?id=24853
    explains: any
    affected: 25.05.x
    match:
      crash:
        binary: sbin/slurmdbd
        signal: SIGABRT
        functions: [__xassert_failed, slurm_persist_conn_recv_thread_init]
        files: [src/common/persist_conn.c, src/slurmdbd/rpc_mgr.c]
        text: service_conn
    examples:
      hits:
        - crash: &crash-24853
            binary: /usr/sbin/slurmdbd
            signal: SIGABRT
            frames:
              - __xassert_failed
              - slurm_persist_conn_recv_thread_init at src/common/persist_conn.c
              - rpc_mgr at src/slurmdbd/rpc_mgr.c
            text: service_conn
          version: 25.05.3
          verdict: expected
        - { crash: *crash-24853, version: 24.11.6, verdict: known }
        - { crash: *crash-24853, version: 25.11.0, verdict: regression }
      misses:
        - crash: { <<: *crash-24853, text: another assertion }

  - id: slurm-24905
    title: slurmstepd crashes spawning a job's container under stepmgr
    issue: https://support.schedmd.com/show_bug.cgi?id=24905
    explains: any
    fixed-in: 25.11.6
    version-of: slurmd  # slurmstepd cannot print its own
    match:
      crash:
        binary: sbin/slurmstepd
        signal: SIGSEGV
        functions: [_spawn_job_container]
        files: [src/slurmd/slurmstepd/mgr.c]
        text: 'for (uint32_t i = 0; i < step->node_tasks; i++)'
    examples:
      hits:
        - crash: &crash-24905
            binary: /usr/sbin/slurmstepd
            signal: SIGSEGV
            frames: [_spawn_job_container at src/slurmd/slurmstepd/mgr.c]
            text: 'for (uint32_t i = 0; i < step->node_tasks; i++)'
          version: { slurmd: 25.11.5, slurmstepd: 26.05.0 }
          verdict: expected
        - { crash: *crash-24905, version: 25.11.6, verdict: regression }
      misses:
        - crash: { <<: *crash-24905, text: another statement }

  - id: slurm-24907
    title: slurmstepd aborts adding accounting data to nothing
    issue: https://support.schedmd.com/show_bug.cgi?id=24907
    explains: any
    fixed-in: 25.11.7
    version-of: slurmd
    match:
      crash:
        binary: sbin/slurmstepd
        signal: SIGABRT
        functions: [jobacctinfo_aggregate, step_partial_comp]
        files: [src/interfaces/jobacct_gather.c]
        text: 'dest=0x0'
    examples:
      hits:
        - crash: &crash-24907
            binary: /usr/sbin/slurmstepd
            signal: SIGABRT
            frames: [jobacctinfo_aggregate at src/interfaces/jobacct_gather.c, step_partial_comp]
            text: 'dest=0x0'
          version: 25.11.6
          verdict: expected
        - { crash: *crash-24907, version: 25.11.7, verdict: regression }
      misses:
        - crash: { <<: *crash-24907, text: dest=0x55d0 }

  - id: slurm-24952
    title: slurmctld aborts freeing a credential after its auth plugins are unloaded
    issue: https://support.schedmd.com/show_bug.cgi?id=24952
    explains: any
    fixed-in: 25.05
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGABRT
        functions: [auth_g_destroy, slurm_receive_msgs]
        files: [src/interfaces/auth.c]
        text: 'g_context_num > 0'
    examples:
      hits:
        - crash: &crash-24952
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames: [auth_g_destroy at src/interfaces/auth.c, slurm_receive_msgs]
            text: 'g_context_num > 0'
          version: 24.11.6
          verdict: expected
        - { crash: *crash-24952, version: 25.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-24952, text: another assertion }

  - id: slurm-24991
    title: slurmstepd crashes on a mutex while it waits for the job to run
    issue: https://support.schedmd.com/show_bug.cgi?id=24991
    explains: any
    match:
      crash:
        binary: sbin/slurmstepd
        signal: SIGSEGV
        functions: ['*___pthread_mutex_lock*', _wait_for_job_running]
        files: [src/slurmd/slurmstepd/req.c]
    examples:
      hits:
        - crash: &crash-24991
            binary: /usr/sbin/slurmstepd
            signal: SIGSEGV
            frames: [___pthread_mutex_lock, _wait_for_job_running at src/slurmd/slurmstepd/req.c]
          verdict: known
      misses:
        - crash: { <<: *crash-24991, signal: SIGABRT }

  - id: slurm-25013
    title: slurmctld aborts closing a connection that is neither read to its end nor listening
    issue: https://support.schedmd.com/show_bug.cgi?id=25013
    explains: any
    fixed-in: 25.05.8
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGABRT
        functions: ['close_con*']
        files: [src/conmgr/con.c]
        text: 'con_flag(con, FLAG_READ_EOF) || con_flag(con, FLAG_IS_LISTEN)'
    examples:
      hits:
        - crash: &crash-25013
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames: [close_con at src/conmgr/con.c]
            text: 'con_flag(con, FLAG_READ_EOF) || con_flag(con, FLAG_IS_LISTEN)'
          version: 25.05.7
          verdict: expected
        - { crash: *crash-25013, version: 25.05.8, verdict: regression }
        - { crash: *crash-25013, version: 25.11.0, verdict: regression }
      misses:
        - crash: { <<: *crash-25013, text: another assertion }

  - id: slurm-25070
    title: slurmd aborts on an invalid mutex while it forwards a message
    issue: https://support.schedmd.com/show_bug.cgi?id=25070
    explains: any
    fixed-in: 25.11.6
    match:
      crash:
        binary: sbin/slurmd
        signal: SIGABRT
        functions: [fatal_abort, _forward_thread]
        files: [src/common/log.c]
        text: { regex: '%s: pthread_mutex_(?:un)?lock\(\): %m' }
    examples:
      hits:
        - crash: &crash-25070
            binary: /usr/sbin/slurmd
            signal: SIGABRT
            frames: [fatal_abort at src/common/log.c, _forward_thread]
            text: 'fmt="%s: pthread_mutex_unlock(): %m"'
          version: 25.11.5
          verdict: expected
        - { crash: *crash-25070, version: 25.11.6, verdict: regression }
      misses:
        - crash: { <<: *crash-25070, text: 'fmt="%s: pthread_join(): %m"' }

  - id: slurm-25095
    title: slurmctld aborts freeing an association's usage
    issue: https://support.schedmd.com/show_bug.cgi?id=25095
    explains: any
    fixed-in: 25.11.6
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGABRT
        functions: ['slurm_xfree*', slurmdb_destroy_assoc_usage, slurmdb_free_assoc_rec_members]
        files: [src/common/slurmdb_defs.c]
    examples:
      hits:
        - crash: &crash-25095
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames:
              - slurm_xfree
              - slurmdb_destroy_assoc_usage at src/common/slurmdb_defs.c
              - slurmdb_free_assoc_rec_members
          version: 25.11.5
          verdict: expected
        - { crash: *crash-25095, version: 25.11.6, verdict: regression }
      misses:
        - crash: { <<: *crash-25095, signal: SIGSEGV }

  - id: slurm-25135
    title: slurmctld crashes handling a failed s2n handshake
    issue: https://support.schedmd.com/show_bug.cgi?id=25135
    explains: any
    fixed-in: 26.05.2
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGSEGV
        functions: [_on_s2n_error, _negotiate, tls_p_create_conn]
        files: [src/plugins/tls/s2n/tls_s2n.c, src/interfaces/conn.c]
        text: s2n_connection_get_delay
    examples:
      hits:
        - crash: &crash-25135
            binary: /usr/sbin/slurmctld
            signal: SIGSEGV
            frames:
              - _on_s2n_error at src/plugins/tls/s2n/tls_s2n.c
              - _negotiate
              - tls_p_create_conn
              - conn_g_create at src/interfaces/conn.c
            text: s2n_connection_get_delay
          version: 26.05.1
          verdict: expected
        - { crash: *crash-25135, version: 26.05.2, verdict: regression }
      misses:
        - crash: { <<: *crash-25135, text: s2n_connection_get_alert }

  - id: slurm-25141
    title: slurmctld aborts recording a finished job or step while it reconfigures
    issue: https://support.schedmd.com/show_bug.cgi?id=25141
    explains: any
    fixed-in: 25.11
    version-of: slurmctld
    match:
      any:
        - crash:
            binary: sbin/slurmctld
            signal: SIGABRT
            files: [src/interfaces/accounting_storage.c]
            text: [{ regex: 'jobacct_storage_g_(?:step|job)_complete' }, plugin_inited != PLUGIN_NOT_INITED]
          log: { name: slurmctld, has: Reconfigure signal (SIGHUP) received }
        # Where no core was left, the logged assertion still explains the tests that failed.
        - log:
            name: slurmctld
            has:
              regex: 'jobacct_storage_g_(?:step|job)_complete\(\): Assertion \(plugin_inited != PLUGIN_NOT_INITED\) failed\.'
    examples:
      hits:
        - crash: &crash-25141
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames: [jobacct_storage_g_job_complete at src/interfaces/accounting_storage.c]
            text: plugin_inited != PLUGIN_NOT_INITED
          logs: { slurmctld.log: Reconfigure signal (SIGHUP) received }
          version: 25.05.9
          verdict: expected
        - message: the job is missing from sacct
          logs: &logs-25141
            slurmctld.log: 'jobacct_storage_g_step_complete(): Assertion (plugin_inited != PLUGIN_NOT_INITED) failed.'
          version: 25.11.0
          verdict: regression
      misses:
        - name: no reconfigure, and a log line alone explains no core
          crash: *crash-25141
          logs: *logs-25141

  - id: slurm-25406
    title: slurmctld stalls on shutdown or reconfigure after it misses a poll interrupt
    issue: https://support.schedmd.com/show_bug.cgi?id=25406
    explains: any
    fixed-in: 26.05.3
    version-of: slurmctld
    match:
      any:
        - crash: { binary: sbin/slurmctld, hang: true, functions: [conmgr_quiesce, _slurmctld_background, pollctl_poll] }
        # The dump may come too late for the stuck stack. A process in conmgr_fini is slurm-51358.
        - crash: { binary: sbin/slurmctld, hang: true, not: { functions: [conmgr_fini] } }
          log: &stall
            name: slurmctld
            delay:
              from: { regex: Terminate signal|Reconfigure signal|slurmctld terminating }
              to: Saving all slurm state
              at-least: 30s
        - any:
            - message: [reconfigure, Socket timed out]
            - message: Slurmctld is still running
          log: *stall
    examples:
      hits:
        - crash:
            binary: /usr/sbin/slurmctld
            frames: [conmgr_quiesce, _slurmctld_background]
            threads: [[pollctl_poll]]
          version: 26.05.2
          verdict: expected
        - crash: { binary: /usr/sbin/slurmctld, frames: [main] }
          logs: &logs-25406
            slurmctld.log: |
              [2026-02-03T08:00:00.000] Reconfigure signal (SIGHUP) received
              [2026-02-03T08:00:30.000] Saving all slurm state
        - { message: Slurmctld is still running, logs: *logs-25406, version: 26.05.3, verdict: regression }
        - { message: 'reconfigure: Socket timed out', logs: *logs-25406 }
      misses:
        - crash: { binary: /usr/sbin/slurmctld, frames: [conmgr_fini] }
          logs: *logs-25406
        - { message: 'sinfo: Socket timed out', logs: *logs-25406 }
        - message: Slurmctld is still running
          logs:
            slurmctld.log: |
              [2026-02-03T08:00:00.000] Terminate signal SIGTERM received
              [2026-02-03T08:00:29.900] Saving all slurm state

  - id: slurm-50192
    title: slurmrestd aborts when it is given one data parser twice
    explains: any
    fixed-in: 26.05.5
    match:
      crash:
        binary: sbin/slurmrestd
        signal: SIGABRT
        functions: [_foreach_add_path]
        files: [src/slurmrestd/openapi.c]
        text: '!data_key_get(spec->paths, path->path)'
    examples:
      hits:
        - crash: &crash-50192
            binary: /usr/sbin/slurmrestd
            signal: SIGABRT
            frames: [_foreach_add_path at src/slurmrestd/openapi.c]
            text: '!data_key_get(spec->paths, path->path)'
          version: 26.05.4
          verdict: expected
        - { crash: *crash-50192, version: 26.05.5, verdict: regression }
      misses:
        - crash: { <<: *crash-50192, text: another assertion }

  - id: slurm-50963
    title: salloc is granted its allocation and never runs its command
    explains: any
    match:
      message: salloc not responding
      for-some:
        capture: '_slurm_rpc_allocate_resources JobId=(?<job>\d+)'
        from: { log: slurmctld }
        where:
          log:
            - { name: slurmctld, lacks: { regex: '_slurm_rpc_complete_job_allocation: JobId=${job}(?!\d)' } }
            - { name: slurmd, optional: true, lacks: { regex: '\[${job}\.\d+\]' } }
    examples:
      hits:
        - message: salloc not responding
          logs:
            slurmctld.log: |
              _slurm_rpc_allocate_resources JobId=4
              _slurm_rpc_complete_job_allocation: JobId=40
            slurmd.a.log: '[14.0] task started'
      misses:
        - name: released
          message: salloc not responding
          logs:
            slurmctld.log: |
              _slurm_rpc_allocate_resources JobId=4
              _slurm_rpc_complete_job_allocation: JobId=4
        - name: seen on a node
          message: salloc not responding
          logs: { slurmctld.log: _slurm_rpc_allocate_resources JobId=4, slurmd.a.log: idle, slurmd.b.log: '[4.0] started' }

  - id: slurm-50974
    title: slurmd waits at shutdown for a job that stays completing
    explains: any
    fixed-in: 26.05
    match:
      crash:
        binary: sbin/slurmd
        functions: ['*pause_for_job_completion', _rpc_terminate_job]
    examples:
      hits:
        - crash: &crash-50974
            binary: /usr/sbin/slurmd
            frames: [pause_for_job_completion, _rpc_terminate_job]
          version: 25.11.7
          verdict: expected
        - { crash: *crash-50974, version: 26.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-50974, frames: [pause_for_job_completion, _rpc_timelimit] }

  - id: slurm-50979
    title: a thread uses OpenSSL while the exiting process tears it down
    explains: any
    fixed-in: 26.11
    match:
      crash:
        binary: [sbin/slurmd, sbin/slurmctld, bin/srun, bin/salloc, bin/sbatch, bin/scancel, bin/scontrol, bin/sbcast]
        signal: [SIGABRT, SIGSEGV]
        all:
          - any: [{ libraries: [libcrypto.so] }, { text: libcrypto.so }]
          - any:
              - functions:
                  regex: '^(?:exit|__GI_exit|__run_exit_handlers|__funcs_on_exit|_dl_fini|_dl_call_fini|__cxa_finalize|__do_global_dtors_aux)$'
                any:
                  - text: { regex: OPENSSL_cleanup|__nptl_deallocate_tsd }
                  - functions: [s2n_negotiate]
              # Once its locks are freed, the exiting thread may no longer unwind.
              - functions: { regex: '^CRYPTO_THREAD_(?:read|write)_lock$' }
                text: rwlock=0x0
    examples:
      hits:
        - crash: &crash-50979
            binary: /usr/bin/srun
            signal: SIGSEGV
            frames: [OPENSSL_cleanup, __run_exit_handlers]
            libraries: [/usr/lib/libcrypto.so.3]
          version: 26.05.5
          verdict: expected
        - crash: { <<: *crash-50979, frames: [s2n_negotiate], threads: [[_dl_fini]] }
          version: 26.11.0
          verdict: regression
        - crash: { <<: *crash-50979, frames: [CRYPTO_THREAD_write_lock], text: rwlock=0x0 }
      misses:
        - crash: { <<: *crash-50979, frames: [s2n_negotiate] }
        - crash: { <<: *crash-50979, libraries: [/usr/lib/libc.so.6] }
        - crash: { <<: *crash-50979, binary: /usr/bin/sinfo }

  - id: slurm-50980
    title: sattach finds no tasks in a step that has only just started
    explains: any
    match:
      message: [no tasks running, "'exit_code': 0"]
      for-some:
        capture: 'sattach (?<step>\d+\.\d+)'
        from: message
        where:
          log: { name: slurmd, has: { regex: '_rpc_launch_tasks: starting for JobId=\S+ .*StepId=${step}\b' } }
    examples:
      hits:
        - message: &message-50980 "sattach 3.1 gave {'exit_code': 0}: no tasks running"
          logs: { slurmd.log: '_rpc_launch_tasks: starting for JobId=3 StepId=3.1' }
      misses:
        - message: *message-50980
          logs: { slurmd.log: '_rpc_launch_tasks: starting for JobId=3 StepId=3.10' }

  - id: slurm-51031
    title: slurmdbd keeps only one of a node's events within a second
    explains: any
    fixed-in: 26.11
    version-of: slurmdbd
    match:
      output: { regex: 'sacctmgr\b.*\b(?:show|list)\s+events?\b', ignore-case: true }
      log:
        name: slurmdbd
        repeats: { regex: 'DBD_NODE_STATE_(?:DOWN|TRES_DRAIN): NODE:(?<node>\S+) .* TIME:(?<time>\d+)' }
    examples:
      hits:
        - &events
          message: an event is missing
          output: sacctmgr list event
          logs:
            slurmdbd.log: |
              DBD_NODE_STATE_DOWN: NODE:n1 REASON:x TIME:100
              DBD_NODE_STATE_DOWN: NODE:n1 REASON:y TIME:100
          version: 26.05.5
          verdict: expected
      misses:
        - { <<: *events, output: sacctmgr list user }
        - <<: *events
          logs:
            slurmdbd.log: |
              DBD_NODE_STATE_DOWN: NODE:n1 REASON:x TIME:100
              DBD_NODE_STATE_DOWN: NODE:n1 REASON:y TIME:101

  - id: slurm-51060
    title: slurmctld aborts when a request to kill a step names another job's id
    explains: any
    match:
      crash:
        binary: sbin/slurmctld
        signal: SIGABRT
        functions: [_kill_job_step]
        files: [src/slurmctld/job_mgr.c]
        text: 'job_ptr->job_id == job_step_kill_msg->step_id.job_id'
    examples:
      hits:
        - crash: &crash-51060
            binary: /usr/sbin/slurmctld
            signal: SIGABRT
            frames: [_kill_job_step at src/slurmctld/job_mgr.c]
            text: 'job_ptr->job_id == job_step_kill_msg->step_id.job_id'
          verdict: known
      misses:
        - crash: { <<: *crash-51060, text: another assertion }

  - id: slurm-51111
    title: srun or salloc aborts at exit, starting TLS on a closed connection
    explains: any
    match:
      crash:
        binary: [bin/srun, bin/salloc]
        signal: SIGABRT
        functions: [tls_create]
        files: [src/conmgr/tls.c]
        text: 'con->input_fd >= 0'
    examples:
      hits:
        - crash: &crash-51111
            binary: /usr/bin/salloc
            signal: SIGABRT
            frames: [tls_create at src/conmgr/tls.c]
            text: 'con->input_fd >= 0'
          verdict: known
      misses:
        - crash: { <<: *crash-51111, text: another assertion }

  - id: slurm-51119
    title: srun crashes freeing the addresses of a cloud node that is powered down
    explains: any
    fixed-in: 26.05
    match:
      crash:
        binary: bin/srun
        signal: SIGSEGV
        functions: ['slurm_xfree*', slurm_free_node_alias_addrs_members, slurm_job_step_create]
        files: [src/common/xmalloc.c, src/common/slurm_protocol_defs.c, src/api/allocate.c]
    examples:
      hits:
        - crash: &crash-51119
            binary: /usr/bin/srun
            signal: SIGSEGV
            frames:
              - slurm_xfree at src/common/xmalloc.c
              - slurm_free_node_alias_addrs_members at src/common/slurm_protocol_defs.c
              - slurm_job_step_create at src/api/allocate.c
          version: 25.11.7
          verdict: expected
        - { crash: *crash-51119, version: 26.05.0, verdict: regression }
      misses:
        - crash: { <<: *crash-51119, binary: /usr/bin/sbatch }

  - id: slurm-51306
    title: slurmctld stalls sending to an srun whose certificate it does not trust
    explains: any
    fixed-in: 26.11
    version-of: slurmctld
    match:
      not:
        fact: { TLSType: { text: tls/none, ignore-case: true } }
      log:
        name: slurmctld
        delay: { from: Spawning RPC agent for msg_type SRUN_, to: S2N_ERR_CERT_UNTRUSTED, at-least: 5s }
    examples:
      hits:
        - &untrusted
          message: the job is still pending
          facts: { TLSType: tls/s2n }
          logs:
            slurmctld.log: |
              [2026-02-03T08:00:00.000] Spawning RPC agent for msg_type SRUN_JOB_COMPLETE
              [2026-02-03T08:00:05.000] S2N_ERR_CERT_UNTRUSTED
          version: 26.05.5
          verdict: expected
      misses:
        - { <<: *untrusted, facts: { TLSType: TLS/None } }
        - { <<: *untrusted, facts: {} }

  - id: slurm-51358
    title: slurmscriptd waits at exit for a watch thread that has already ended
    explains: any
    fixed-in: 26.11
    match:
      crash:
        binary: sbin/slurmctld
        hang: true
        functions: [wait_for_watch, conmgr_fini, slurmscriptd_run_slurmscriptd]
        any: [{ title: 'slurmctld: slurmscriptd' }, { text: 'slurmctld: slurmscriptd' }]
    examples:
      hits:
        - crash: &crash-51358
            binary: /usr/sbin/slurmctld
            title: 'slurmctld: slurmscriptd'
            frames: [wait_for_watch, conmgr_fini, slurmscriptd_run_slurmscriptd]
          version: 26.05.5
          verdict: expected
      misses:
        - crash: { <<: *crash-51358, signal: SIGABRT }
        - crash: { <<: *crash-51358, title: slurmctld -D }

  - id: slurm-51359
    title: slurmd aborts at shutdown, unpacking a message from a closed connection
    explains: any
    match:
      crash:
        binary: sbin/slurmd
        signal: SIGABRT
        functions: [slurm_unpack_msg_and_forward, _try_parse_rpc]
        text: 'fd >= 0'
    examples:
      hits:
        - crash: &crash-51359
            binary: /usr/sbin/slurmd
            signal: SIGABRT
            frames: [slurm_unpack_msg_and_forward, _try_parse_rpc]
            text: 'fd >= 0'
          verdict: known
      misses:
        - crash: { <<: *crash-51359, text: another assertion }

  - id: slurm-51360
    title: sattach stays on after its step has ended
    explains: any
    match:
      source: [junit, log, job]
      message: [sattach, { regex: 'not responding|\b110\b' }]
      for-some:
        capture: '_handle_attach for StepId=(?<step>\S+)'
        from: { log: slurmd }
        where:
          log: { name: slurmd, has: '[${step}] done with step' }
    examples:
      hits:
        - message: sattach not responding
          logs: { slurmd.a.log: _handle_attach for StepId=9.0, slurmd.b.log: '[9.0] done with step' }
      misses:
        - message: sattach not responding
          logs: { slurmd.a.log: _handle_attach for StepId=9.0, slurmd.b.log: '[950] done with step' }

  - id: slurm-51369
    title: slurmd frees an s2n configuration twice while a certificate is renewed
    explains: any
    match:
      crash:
        binary: sbin/slurmd
        signal: [SIGSEGV, SIGABRT]
        functions: [s2n_config_free, _cleanup_tls_conn]
    examples:
      hits:
        - crash: &crash-51369
            binary: /usr/sbin/slurmd
            signal: SIGSEGV
            frames: [s2n_config_free, _cleanup_tls_conn]
          verdict: known
      misses:
        - crash: { <<: *crash-51369, signal: SIGBUS }

  - id: slurm-51370
    title: a one-way message to a client is lost under s2n
    explains: any
    match:
      any:
        - message: { regex: '(?:srun|salloc|sattach|scrun|swait): error: tls_p_recv: s2n_recv\(\) failed S2N_ERR_CLOSED' }
        - message: swait
          output: 'swait: error: tls_p_recv: s2n_recv() failed S2N_ERR_CLOSED'
        # The error may be in a batch job's output. Then the job shows it: swait subscribed, and every step has ended.
        - for-some:
            capture: 'Job \((?<job>\d+)\) did not reach the \w+ state'
            from: message
            where:
              log:
                name: slurmd
                has: { regex: '\[${job}\.extern stepmgr\] debug: +Handling REQUEST_STEPS_DRAINED_SUBSCRIBE' }
              for-all:
                capture: '_rpc_launch_tasks: starting for JobId=${job} .*StepId=(?<step>${job}\.\d+)'
                from: { log: slurmd }
                where:
                  log: { name: slurmd, has: '[${step}] done with step' }
    examples:
      hits:
        - message: 'salloc: error: tls_p_recv: s2n_recv() failed S2N_ERR_CLOSED'
        - message: swait failed
          output: 'swait: error: tls_p_recv: s2n_recv() failed S2N_ERR_CLOSED'
        - message: Job (6) did not reach the COMPLETED state
          logs:
            slurmd.a.log: &subscribed |
              _rpc_launch_tasks: starting for JobId=6 StepId=6.0
              [6.extern stepmgr] debug:  Handling REQUEST_STEPS_DRAINED_SUBSCRIBE
              [6.0] done with step
      misses:
        - message: 'slurmctld: error: tls_p_recv: s2n_recv() failed S2N_ERR_CLOSED'
        - name: a step still runs
          message: Job (6) did not reach the COMPLETED state
          logs: { slurmd.a.log: *subscribed, slurmd.b.log: '_rpc_launch_tasks: starting for JobId=6 StepId=6.1' }
        - name: no step was launched
          message: Job (6) did not reach the COMPLETED state
          logs: { slurmd.a.log: '[6.extern stepmgr] debug: Handling REQUEST_STEPS_DRAINED_SUBSCRIBE' }

  - id: slurm-51380
    title: slurmd aborts at shutdown, handing over a connection with unread input
    explains: any
    match:
      crash:
        binary: sbin/slurmd
        signal: SIGABRT
        functions: [__xassert_failed, on_extract]
        text: '!get_buf_offset(con->in)'
    examples:
      hits:
        - crash: &crash-51380
            binary: /usr/sbin/slurmd
            signal: SIGABRT
            frames: [__xassert_failed, on_extract]
            text: '!get_buf_offset(con->in)'
          verdict: known
      misses:
        - crash: { <<: *crash-51380, text: another assertion }
