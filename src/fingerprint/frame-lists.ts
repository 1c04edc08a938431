// These lists are part of the v1 fingerprint: adding an entry changes the fingerprints of stacks that hold it.
// A project extends them with `skip-frames`.

/** Qualified names are matched with `.` between their parts, whatever the language. */
export const FOREIGN_NAMESPACES: readonly string[] = [
  // JVM
  ...['java', 'javax', 'jdk', 'sun', 'com.sun', 'kotlin', 'kotlinx.coroutines', 'scala', 'groovy', 'clojure'],
  ...['junit', 'org.junit', 'org.opentest4j', 'org.testng', 'org.hamcrest', 'org.assertj', 'org.mockito'],
  ...['org.easymock', 'org.powermock', 'org.awaitility', 'org.scalatest', 'org.scalactic', 'org.specs2', 'munit'],
  ...['org.spockframework', 'org.codehaus.groovy', 'io.kotest', 'io.mockk', 'com.google.common.truth', 'sbt'],
  ...['org.gradle', 'worker.org.gradle', 'org.apache.maven.surefire', 'org.apache.tools.ant', 'com.intellij.rt'],
  ...['akka.testkit', 'org.apache.pekko.testkit', 'org.springframework.test', 'org.springframework.aop'],
  ...['akka.stream.testkit', 'com.carrotsearch.randomizedtesting', '__randomizedtesting'],
  // .NET
  ...['System.Runtime', 'System.Threading', 'System.Reflection', 'System.Linq', 'System.Collections'],
  ...['System.RuntimeMethodHandle', 'System.ThrowHelper', 'System.Environment', 'System.Diagnostics.Debug'],
  ...['Xunit', 'NUnit', 'Microsoft.VisualStudio.TestTools', 'Microsoft.VisualStudio.TestPlatform'],
  ...['FluentAssertions', 'Shouldly', 'Moq', 'Castle', 'Microsoft.DotNet.RemoteExecutor'],
  // C++ and Rust
  ...['std', '__gnu_cxx', '__cxxabiv1', 'testing', 'Catch', 'doctest', 'boost.unit_test', 'boost.execution_monitor'],
  ...[
    'google.LogMessage',
    'google.LogMessageFatal',
    'absl.log_internal',
    'node.Abort',
    'node.Assert',
    'tokio.runtime',
    'tokio.task',
  ],
  ...['absl.synchronization_internal', 'absl.base_internal', 'absl.Mutex', 'absl.CondVar', 'absl.Notification'],
  ...['core.panicking', 'core.panic', 'core.ops', 'core.option', 'core.result', 'core.slice', 'core.str', 'core.ptr'],
  ...['core.iter', 'core.future', 'core.pin', 'core.cell', 'core.fmt', 'core.num', 'core.intrinsics', 'core.hint'],
  ...['alloc.vec', 'alloc.boxed', 'alloc.raw_vec', 'alloc.alloc', 'alloc.sync', 'alloc.collections', 'alloc.string'],
  ...['test.run_test', 'test.run_test_in_process', 'test.__rust_begin_short_backtrace', 'test.types'],
  ...[
    '__sanitizer',
    '__asan',
    '__tsan',
    '__ubsan',
    '__lsan',
    '__interception',
    '__rustc',
    'panic_abort',
    'panic_unwind',
  ],
  // Ruby
  ...['RSpec', 'Minitest'],
];

/** Go's standard packages, and its test libraries, by the start of the printed name. */
export const FOREIGN_GO_PACKAGE =
  /^(?:(?:bufio|bytes|compress|container|context|crypto|database|encoding|errors|fmt|internal|io|log|maps|math|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time)(?:\/[\w/]+)?\.|panic$|github\.com\/(?:stretchr\/testify|onsi\/g))/;

/** V8 gives its own functions no file. */
export const JS_BUILT_IN =
  /^(?:(?:JSON|Array|Promise|Map|Set|Object|String|Function|Reflect|Generator)\.\w+|Promise|runMicrotasks)$/;

/** Unqualified functions of C libraries, of aborting and of signal handling. */
export const FOREIGN_FUNCTION = new RegExp(
  `^(?:${[
    '__(?:GI_|libc_|pthread_|assert|cxa_|gxx_|interceptor_|asan_|tsan_|ubsan_|msan_|sanitizer_|rust_|futex_|lll_)\\w*',
    '__(?:restore_rt|clone3?|kernel_\\w+|stack_chk_fail|fortify_fail|chk_fail|syscall_cancel\\w*|internal_syscall\\w*)',
    '_*(?:mem|str|stp|wcs)(?:n?cpy|move|set|n?cmp|n?len|r?chr|n?cat|n?dup|str|n?casecmp)(?:_(?:avx|sse|evex|erms|chk|simd|generic)\\w*)?',
    '_*(?:raise|gsignal|abort|kill|killpg|tgkill|start_thread|clone3?|thread_start|sigtramp|syscall|exit)|_start',
    '_*(?:malloc|calloc|realloc|c?free|int_free|int_malloc|malloc_printerr|malloc_consolidate|munmap_chunk|operator)',
    '_*(?:(?:clock_)?nanosleep|u?sleep|pause|p?poll|p?select|epoll_p?wait|futex_wait\\w*|sem_(?:timed)?wait)',
    '_*v?(?:f|s|sn)?printf(?:_internal|_chk|_buffer)?|_IO_\\w+|_Unwind_\\w+|_dl_\\w+|_*pthread_\\w+',
    'Absl(?:Internal|FailureSignal)\\w+|annobin_\\w+|rust_(?:begin_unwind|panic\\w*)|backtrace(?:_symbols\\w*)?',
    '\\w*(?:(?:signal|sig|segv|crash|fault|abort)_?[hH]andler|[hH]andle_(?:fatal_)?signal)',
    '(?:\\w+_)?(?:print|dump|log)_(?:backtrace|stack_?trace)|ucs_(?:handle_error|fatal_error_\\w+|error_freeze)',
  ].join('|')})$`,
);

/** Files of runtimes and test frameworks, with forward slashes. Never a bare folder name: a workspace may have it. */
export const FOREIGN_FILE = new RegExp(
  [
    '^node:|^(?:internal/[\\w/-]+|timers|events|module)\\.js$|^<(?:frozen |internal:|anonymous>)|^native$',
    '/lib(?:64)?/(?:python|pypy)[\\d.]+t?/(?!site-packages|dist-packages)|/(?:Lib|[\\d.]+/x(?:64|86)/lib)/(?!site-packages|test/test_)[\\w/]+\\.py$',
    '(?:^|/)(?:_pytest|pluggy|pytest_asyncio|xdist|twisted/trial)/|(?:^|/)unittest/(?:case|mock|suite|runner|async_case)\\.py$',
    '(?:^|/)node_modules/',
    '/lib/ruby/\\d|/gems/(?:rspec|minitest|test-unit|bundler|rake|capybara|factory_bot|selenium-webdriver|webmock)[\\w.-]*/',
    '(?:^|/)rustc/[0-9a-f]{8,40}/|/lib/rustlib/',
    '^/usr/include/|/include/c\\+\\+/|(?:^|/)(?:sysdeps|nptl|libsanitizer|compiler-rt|libstdc\\+\\+-v3)/',
    '(?:^|/)g(?:test|mock)(?:-[\\w-]+)?\\.(?:cc|h)$',
    '/src/(?:runtime/(?:asm_\\w+\\.s|panic\\.go)|reflect/value\\.go|testing/testing\\.go)$|^(?:_testmain|testing)\\.go$|^sigaction\\.c$',
  ].join('|'),
);

export const FOREIGN_MODULE =
  /^(?:lib(?:c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+(?:abi)?|[altm]san|ubsan|gtest(?:_main)?|system_\w+)|ld|linux-vdso|ntdll|kernel32|ucrtbase|elixir|stdlib|ex_unit)(?:[.-]|$)/i;

/** Installed packages: somebody else's, unless the project installs itself to be tested. The group is the package. */
export const INSTALLED_PACKAGE =
  /(?:^|\/)(?:(?:site|dist)-packages|\.cargo\/registry\/src\/[^/]+|pkg\/mod|(?:(?:gems|ruby)\/[\d.]+|bundle)\/gems)\/([^/]+)/;

/** Functions that only raise or allocate on behalf of their caller, so that they do not say where a failure is. */
export const GUARD_FUNCTION =
  /^_*(?:\w+_)?(?:[aA]ssert|[cC]heck|[vV]erify|[eE]nsure|[rR]equire|[tT]hrow|[rR]aise|[rR]eraise|[fF]atal|[pP]anic|Abort|handle_error|[fF]ail|[mM]ust|[eE]xpect|die|[a-z]{0,2}(?:[mc]|re)alloc|(?:create|new)\w*(?:Exception|Error))(?![a-z])/;

export const TEST_FILE =
  /^(?:test[_-]|conftest\.py$|tests?\.\w+$|Test[A-Z])|(?:[_.-](?:tests?|spec|unittest)|[a-z0-9](?:Tests?|TestCase|Spec|Suite|IT))\.\w+$/;

/** In these languages a test's file often has no mark but its folder. */
export const IN_TEST_FOLDER = /(?:^|\/)(?:tests?|spec|__tests__)\/[^/]+\.(?:py|[cm]?[jt]sx?|rb|rs|tcl)$/;

/** Code that only tests use. The folder must be the file's own or its crate's: one further up may be the workspace. */
export const IN_SUPPORT_FOLDER =
  /(?:^|\/)(?:test[_-]?(?:framework|utils?|helpers?|support|lib|kit)|(?:spec|tests?)\/(?:support|helpers?|utils?)|(?:crates|components)\/test[_-][\w-]+\/src)\/[^/]+$/i;

export const TEST_SCOPE = /^(?:Test[A-Z]|test_)|[a-z0-9](?:Tests?|TestCase|Spec|IT)$|_[tT]ests?$|^tests$/;
export const TEST_FUNCTION = /^(?:[tT]est(?![a-z])|Benchmark[A-Z]|Fuzz[A-Z])/;
