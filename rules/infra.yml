# yaml-language-server: $schema=../schemas/rules.schema.json
# Resources that give out. Always on; `disable` in a project's rule file leaves a rule out.
# `error` looks only at the lines that state the failure, so quoted source and warnings do not match.
# Codes such as ENOSPC need a space, colon or bracket before them: after a quote or a dot they are names in code.
version: 1
rules:
  # Before infra-disk-full: Linux reports a lack of file watches as a lack of space.
  - id: infra-open-files
    title: too many open files
    infra: true
    note: A limit was reached. If it happens on every run, the code may be leaking descriptors.
    match:
      error:
        regex: 'Too many open files|[ :(]E[MN]FILE\b|shared object file: Error 2[34]\b|file watchers reached|inotify (?:watch|instance) limit'
        ignore-case: true
    examples:
      hits:
        - message: 'OSError: [Errno 24] Too many open files'
        - message: 'Error: ENOSPC: System limit for number of file watchers reached'
      misses:
        - message: 'ResourceWarning: too many open files are left'

  - id: infra-disk-full
    title: a disk is full, or out of inodes
    infra: true
    note: The code may be to blame, if it is the job's own files that fill the disk.
    match:
      error:
        regex: 'No space left on device|[ :(]ENOSPC\b|(?:not enough|insufficient|out of) (?:free )?(?:disk space|space on the disk)|t have enough free space|disk (?:is )?full\b|No usable temporary directory'
        ignore-case: true
    examples:
      hits:
        - message: "OSError: [Errno 28] No space left on device: '/tmp/work/a.bam'"
        - message: 'sqlite3.OperationalError: database or disk is full'
        - name: Python could write in none of them
          message: "FileNotFoundError: [Errno 2] No usable temporary directory found in ['/tmp', '/var/tmp']"
        - name: the cause of another exception
          message: 'java.lang.IllegalStateException: cannot save'
          trace: |
            java.lang.IllegalStateException: cannot save
                at shop.Store.save(Store.java:40)
            Caused by: java.io.IOException: There is not enough space on the disk
        - name: a child process's error
          message: "subprocess.CalledProcessError: Command 'tar' returned non-zero exit status 2."
          output: 'tar: a.bin: Cannot write: No space left on device'
      misses:
        - name: quoted source
          message: "KeyError: 'size'"
          trace: |
            def test_full():
                    error = OSError(28, "No space left on device")
            >       report(error)
            E       KeyError: 'size'
        - name: what an assertion wanted
          message: "AssertionError: assert 'No space left on device' in 'saved'"
        - name: output of a test that failed for another reason
          message: 'AssertionError: assert 3 == 4'
          output: 'cache: No space left on device'
        - name: a warning before a child's real error
          message: 'Command failed with exit code 1'
          output: |
            warning: cannot write the cache: No space left on device
            error: unknown option --fast

  - id: infra-quota
    title: a quota is used up
    infra: true
    match:
      error:
        regex: '[ :(]EDQUOT\b|(?:dis[ck]|storage|bandwidth|122\]) quota (?:has been |is |was )?(?:exceeded|hit|reached)|quota exceeded (?:for quota|\(os error)|: quota exceeded$|exceeded (?:your (?:current )?quota|quota:)|over its data quota'
        ignore-case: true
    examples:
      hits:
        - message: 'OSError: [Errno 122] Disk quota exceeded'
        - message: 'Error: Artifact storage quota has been hit'
      misses:
        - message: 'Failed: DID NOT RAISE an error for disk quota exceeded'
        - name: the project's own quotas
          message: 'ValueError: user quota exceeded for the free plan'

  - id: infra-oom-killer
    title: the kernel killed a process for lack of memory
    infra: true
    note: The code may be to blame, if it needs more memory than it used to.
    match:
      any:
        - error: { regex: 'OOMKilled|oom[-_]kill(?:er|ed by)?\b|Out of memory: Kill' }
        # Many things send SIGKILL, so the kernel has to say that it was the one.
        - error: { regex: '\bSIGKILL\b|\b[Kk]illed\b|(?:code|status|signal):? (?:137|-?9)\b' }
          log: { has: { regex: 'ut of memory: Kill|oom-kill:' } }
    examples:
      hits:
        - message: 'container tests ended: OOMKilled'
        - message: 'Command failed with exit code 137'
          logs: { dmesg.log: '[8123.4] Out of memory: Killed process 4411 (cc1plus)' }
      misses:
        - message: 'Command failed with exit code 137'
          logs: { dmesg.log: '[8123.4] eth0: link up' }

  - id: infra-out-of-memory
    title: out of memory
    infra: true
    note: The code may be to blame, if it needs more memory than it used to.
    match:
      error:
        regex: '(?:[Cc]annot|[Ff]ailed to) allocate (?:memory|\d+ bytes)|[ :(]ENOMEM\b|\b(?:No|OutOf\w{0,10}|_?Array)?MemoryError\b(?!'')|OutOfMemoryException|std::bad_alloc|[Oo]ut of memory(?! (?:bounds|range))|memory exhausted|memory allocation of \d+ bytes failed|insufficient memory for the Java'
    examples:
      hits:
        - message: 'java.lang.OutOfMemoryError: Java heap space'
        - message: 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'
        - message: 'fork/exec /usr/bin/cc: cannot allocate memory'
        - message: 'bash: xrealloc: cannot allocate 15929344 bytes'
      misses:
        - message: 'SharedMemoryError: the segment is not attached'
        - message: 'Expected java.lang.OutOfMemoryError to be thrown, but nothing was thrown.'
        - message: "NameError: name 'OutOfMemoryError' is not defined"

  - id: infra-rate-limit
    title: a service's rate limit was reached
    infra: true
    match:
      any:
        - error:
            regex: 'API rate limit exceeded|(?:secondary|pull) rate limit|\btoomanyrequests:|npm (?:ERR!|error) (?:code E)?429'
            ignore-case: true
        - error: { regex: 'HTTP Error 429|returned error: 429|ERROR 429: ' }
        - error:
            - { regex: '429\b.{0,60}Too Many Requests|response code: 429|too many 429 error', ignore-case: true }
            - &remote { regex: 'https?://[\w.-]+\.[a-z]{2,}\b|HTTPSConnectionPool' }
      not: &own-server
        any:
          - error: { regex: 'localhost|127\.0\.0\.1\b|\[::1\]|0\.0\.0\.0|testserver' }
          # Some errors name no address, though the test's source does.
          - trace: { regex: '//(?:localhost|127\.0\.0\.1)\b' }
    examples:
      hits:
        - message: 'toomanyrequests: You have reached your pull rate limit.'
        - message: 'HttpError: API rate limit exceeded for installation'
        - message: '429 Client Error: Too Many Requests for url: https://models.example.org/config.json'
      misses:
        - name: the project's own limiter, under test
          message: 'AssertionError: status was 429 Too Many Requests'
        - message: 'AssertionError: the API rate limit was not enforced'
        - message: '429 Client Error: Too Many Requests for url: https://localhost:8443/orders'

  - id: infra-dns
    title: a host name could not be looked up
    infra: true
    note: If it happens on every run, the name itself may be wrong.
    match:
      error:
        regex: 'Temporary failure (?:in name resolution|resolving)|[ :(]EAI_AGAIN\b|getaddrinfo (?:ENOTFOUND|failed)|Name or service not known|nodename nor servname|(?:Could not|Couldn.t|[Uu]nable to) resolve host|UnknownHostException|[Nn]o such host\b|server misbehaving|dial tcp: lookup \S+ on '
    examples:
      hits:
        - message: 'socket.gaierror: [Errno -3] Temporary failure in name resolution'
        - message: 'dial tcp: lookup proxy.example.org on 127.0.0.53:53: server misbehaving'
      misses:
        - message: 'ConnectionRefusedError: [Errno 111] Connection refused'
        - message: 'WARNING: Retrying after Temporary failure in name resolution'

  - id: infra-download
    title: a registry or download failed
    infra: true
    match:
      # A fetch from elsewhere, and an outage. A missing package or a refused login is the project's own fault.
      any:
        - error:
            - regex: '\bdownload|(?:failed|unable|could not|cannot|error)(?: to| while)? (?:fetch|pull|clon)|(?:fetch|pull|clone)(?: \S+)? (?:failed|error)|fetch-pack|registry|transfer artifact|npm (?:ERR!|error)|\bcurl\b|unable to access|HTTPSConnectionPool|Could not (?:GET|HEAD)|(?:Get|Head) "https://|urlopen error|HTTP Error 5|^ERROR 50\d: |response from daemon'
              ignore-case: true
            - regex: '(?:error|status|code|HTTP(?:/[\d.]+)?|got):? E?50[0234]\b|too many 50\d error|Bad Gateway|Service (?:Temporarily )?Unavailable|Gateway Time-?out|Connection (?:reset|timed out)|Read timed out|ECONNRESET|ETIMEDOUT|(?:TLS handshake|i/o) timeout|Network is unreachable|early EOF|Hash Sum mismatch|curl: \((?:7|18|28|52|56)\)'
              ignore-case: true
        - error:
            - *remote
            - regex: '(?:code|status):? 50[234]\b|50\d Server Error|Bad Gateway|Service (?:Temporarily )?Unavailable|Gateway Time-?out'
        # Go names only the module whose download broke off.
        - error: { regex: '@v\d\S{1,100}: (?:unexpected EOF|stream error|read tcp)' }
        # pip gives the reason only in its warnings.
        - { error: '(from versions: none)', trace: after connection broken by }
      not: *own-server
    examples:
      hits:
        - message: 'npm error 503 Service Unavailable - GET https://packages.example.org/left-pad'
        - message: 'Could not transfer artifact org.example:core:jar:1.2 from/to central: Connection reset'
        - message: "fatal: unable to access 'https://git.example.org/a.git/': The requested URL returned error: 502"
        - message: 'example.org/lib@v1.4.0: unexpected EOF'
        - message: 'Server returned HTTP response code: 503 for URL: http://packages.example.org/core.jar'
        - message: 'ERROR: Could not find a version that satisfies the requirement six (from versions: none)'
          trace: "WARNING: Retrying (Retry(total=0)) after connection broken by 'ReadTimeoutError'"
      misses:
        - message: 'ERROR: Could not find a version that satisfies the requirement sixx (from versions: none)'
        - message: 'AssertionError: fetch returned status 503'
        - name: a mock that only the source names
          message: 'urllib.error.HTTPError: HTTP Error 503: Service Unavailable'
          trace: ">       urlopen(f'http://127.0.0.1:{port}/orders')"
        - message: 'npm error 404 Not Found - GET https://packages.example.org/left-padd'
        - message: 'cannot parse the fetched page: unexpected EOF'
        - name: the project's own server
          message: 'fetch http://localhost:8080/orders: 503 Service Unavailable'

  - id: infra-runner-shutdown
    title: the runner was shut down
    infra: true
    match:
      error:
        regex: '(?:runner|agent) has received a shutdown signal|lost communication with the server|We stopped hearing from agent'
    examples:
      hits:
        - message: 'The runner has received a shutdown signal.'
      misses:
        - message: 'The server has received a shutdown signal.'
