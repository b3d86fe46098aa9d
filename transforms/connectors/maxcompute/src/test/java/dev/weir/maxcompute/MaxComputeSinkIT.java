package dev.weir.maxcompute;

import static dev.weir.sandbox.MaxComputeServer.ACCESS_ID;
import static dev.weir.sandbox.MaxComputeServer.ACCESS_KEY;
import static dev.weir.sandbox.MaxComputeServer.PROJECT;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.aliyun.odps.tunnel.TunnelException;
import dev.weir.core.column.BytesVector;
import dev.weir.core.contract.SinkContract;
import dev.weir.core.error.ErrorCode;
import dev.weir.core.error.WeirException;
import dev.weir.core.plan.Manifest;
import dev.weir.core.plan.OutputFile;
import dev.weir.core.secret.SecretReferences;
import dev.weir.core.sink.Sink;
import dev.weir.sandbox.MaxComputeServer;
import dev.weir.sandbox.MaxComputeServer.Call;
import dev.weir.sandbox.MaxComputeServer.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commits through the real SDK, against a mock server with fault injection. */
@Timeout(60)
class MaxComputeSinkIT {
  private static final List<List<?>> TWO_PARTITIONS =
      List.of(List.of(1, "a"), List.of(2, "b"), List.of(3, "a"));
  private static final String[] EXPECTED_ROWS = {"p=a: 1", "p=a: 3", "p=b: 2"};

  private static MaxComputeServer server;

  private final String table = "t" + UUID.randomUUID().toString().substring(0, 8);
  @TempDir Path directory;

  @BeforeAll
  static void startServer() {
    server = MaxComputeServer.start();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void createTable() {
    server.create(table, "n int", "p string");
  }

  @Test
  void retriedBundleWritesEachRowOnce() throws IOException {
    SinkDriver driver = createDriver(WriteOptions.APPEND);
    List<StagedSegment> unusedFirstAttempt = driver.stageRows(TWO_PARTITIONS);

    driver.commit(driver.stageRows(TWO_PARTITIONS));

    assertThat(server.rows(table), contains(EXPECTED_ROWS));
  }

  @ParameterizedTest
  @CsvSource({
    "SESSION,THROTTLE,5",
    "SESSION,FAIL,2",
    "SESSION,DROP_REPLY,2",
    "BLOCK,THROTTLE,5",
    "BLOCK,FAIL,2",
    "BLOCK,DROP_REPLY,1",
    "BLOCK,HANG,1",
    "COMMIT,THROTTLE,5",
    "COMMIT,FAIL,2",
    "COMMIT,DROP_REPLY,2",
    "COMMIT,HANG,1"
  })
  void transientFaultWritesEachRowOnce(Call call, Fault fault, int faultCount) throws IOException {
    server.inject(table, call, fault, 0, faultCount);
    Duration responseTimeout =
        fault == Fault.HANG ? Duration.ofSeconds(1) : SinkDriver.FAST_RETRIES.responseTimeout();

    createDriver(
            WriteOptions.APPEND,
            new RetryOptions(500, Duration.ofSeconds(5), responseTimeout, Duration.ofMillis(10)))
        .write(TWO_PARTITIONS);

    assertThat(server.rows(table), contains(EXPECTED_ROWS));
  }

  @ParameterizedTest
  @CsvSource({
    "SESSION,REFUSE,0",
    "BLOCK,REFUSE,1",
    "BLOCK,FAIL,1",
    "BLOCK,THROTTLE,1",
    "COMMIT,REFUSE,0"
  })
  void failedRunKeepsOldData(Call call, Fault fault, int after) throws IOException {
    SinkDriver driver =
        createDriver(
            WriteOptions.TRUNCATE,
            new RetryOptions(
                500,
                Duration.ofMillis(200),
                SinkDriver.FAST_RETRIES.responseTimeout(),
                Duration.ofMillis(10)));
    driver.write(TWO_PARTITIONS);
    server.inject(table, call, fault, after, Integer.MAX_VALUE);

    IOException failure =
        assertThrows(
            IOException.class, () -> driver.write(List.of(List.of(8, "a"), List.of(9, "b"))));
    server.heal(table);
    driver.recover();

    assertThat(failure.getMessage(), containsString("on request"));
    assertThat(server.rows(table), contains(EXPECTED_ROWS));
  }

  @Test
  void sessionsThatExpiredBeforeTheirCommitAreUploadedAgain() throws IOException {
    SinkDriver driver = failAfterOneCommit(WriteOptions.TRUNCATE);
    driver.committer.abort("run");
    server.expireSessions(table);

    driver.recover();

    assertThat(server.rows(table), contains(EXPECTED_ROWS));
    assertThat(driver.state.all(), hasSize(1));
    driver.committer.abort("run");
    assertThat(MaxComputeSink.getStagingDirectory(driver.state, "run").list(), empty());
  }

  @Test
  void recoveryFailsIfAppendOutcomeIsUnknown() throws IOException {
    SinkDriver driver = failAfterOneCommit(WriteOptions.APPEND);
    server.expireSessions(table);

    IOException failure = assertThrows(IOException.class, driver::recover);

    assertThat(failure.getMessage(), containsString("the session is EXPIRED"));
    Path journal = directory.resolve("committing.json");
    Files.writeString(journal, Files.readString(journal).replace("COMMITTING", "UPLOADED"));
    driver.recover();
    assertThat(server.rows(table), contains(EXPECTED_ROWS));
  }

  @Test
  void recoveryDoesNotRepeatCommit() throws IOException {
    SinkDriver driver = failAfterOneCommit(WriteOptions.APPEND);
    Path journal = directory.resolve("committing.json");
    Files.writeString(journal, Files.readString(journal).replace("COMMITTED", "COMMITTING"));

    driver.recover();

    assertThat(server.rows(table), contains(EXPECTED_ROWS));
    assertFalse(Files.exists(journal));
  }

  @Test
  void manyPartitionsStayWithinRateLimits() throws IOException {
    Duration period = Duration.ofMillis(600);
    server.limit(table, 10, period.dividedBy(2));

    createDriver(
            WriteOptions.APPEND,
            new RetryOptions(
                10, period, SinkDriver.FAST_RETRIES.responseTimeout(), Duration.ofMillis(10)))
        .write(createPartitionedRows(21));

    assertThat(server.rows(table), hasSize(21));
    assertThat(server.throttled(table), is(0));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 50", "20, 1, 2", "60, 1, 1", "60, 24, 24", "1, 24, 100"})
  void expiryBatchIsLimitedByItsDistinctPartitions(
      int partitionsPerWindow, int windowsPerPartition, int expectedWindowCount)
      throws IOException {
    SinkDriver driver = createDriver(WriteOptions.APPEND);
    Manifest written = driver.write(createPartitionedRows(1));
    List<Manifest> windows = new ArrayList<>();
    for (int index = 0; index < 200; index++) {
      String prefix = table + "/dt=" + index / windowsPerPartition + "-";
      windows.add(
          written.withFiles(
              IntStream.range(0, partitionsPerWindow)
                  .mapToObj(partition -> new OutputFile(prefix + partition, 1, 1, ""))
                  .toList()));
    }

    assertThat(
        driver.committer.prepareExpiry(windows), is(windows.subList(0, expectedWindowCount)));
  }

  @Test
  void commitsStayWithinRateLimit() throws IOException {
    // 75 commits in 2 s. The client's interval is longer, in case a request is delayed.
    server.limit(table, 500, Duration.ofSeconds(40));

    createDriver(
            WriteOptions.APPEND,
            new RetryOptions(
                500,
                Duration.ofSeconds(50),
                SinkDriver.FAST_RETRIES.responseTimeout(),
                Duration.ofMillis(10)))
        .write(createPartitionedRows(76));

    assertThat(server.rows(table), hasSize(76));
    assertThat(server.throttled(table), is(0));
  }

  @ParameterizedTest
  @CsvSource({"hash", "range"})
  void refusesClusteredTable(String clusterType) {
    server.clusterTable(table, clusterType);

    assertThat(
        assertThrows(IllegalArgumentException.class, () -> createDriver(WriteOptions.TRUNCATE))
            .getMessage(),
        containsString(table + " is a clustered table"));
  }

  @Test
  void retriesThrottledRequests() throws IOException {
    server.limit(table, 4, Duration.ofMillis(300));

    createDriver(WriteOptions.APPEND).write(createPartitionedRows(9));

    assertThat(server.rows(table), hasSize(9));
    assertThat(server.throttled(table), greaterThan(0));
  }

  @Test
  void uploadsLargePartitionInSeveralBlocks() throws IOException {
    server.create(table, "s string", "");
    SinkDriver driver =
        createDriver(new WriteOptions(true, false, true, WriteOptions.DEFAULT_MAX_FIELD_BYTES));
    BytesVector batch = new BytesVector(0, 0);
    IntStream.range(0, 256).forEach(row -> batch.append(new byte[4096]));
    List<StagedSegment> staged = driver.stageBatches(Collections.nCopies(130, List.of(batch)));
    server.inject(table, Call.BLOCK, Fault.REFUSE, 1, 1);
    assertThat(
        assertThrows(IOException.class, () -> driver.commit(staged)).getMessage(),
        containsString("sending block"));
    server.heal(table);

    Manifest committed = driver.commit(staged);

    assertThat(committed.files().get(0).rows(), is(130L * 256));
    assertThat(
        driver
            .sink
            .getOutputReader()
            .orElseThrow()
            .inspectWindows(List.of(committed), driver.state)
            .get(0)
            .defects(),
        empty());
  }

  @Test
  void corruptStagedFileCommitsNothing() throws IOException {
    SinkDriver driver = createDriver(WriteOptions.APPEND);
    List<StagedSegment> staged = driver.stageRows(TWO_PARTITIONS);
    Path file = directory.resolve("staging/run/w0");
    byte[] bytes = Files.readAllBytes(file);
    bytes[12] ^= 1;
    Files.write(file, bytes);

    assertThat(
        assertThrows(IOException.class, () -> driver.commit(staged)).getMessage(),
        containsString("is corrupt"));
    assertThat(server.rows(table), empty());
  }

  @Test
  void writesOnlyTheTableInTheGivenSchema() throws IOException {
    server.create("sales." + table, "n int", "p string");

    new SinkDriver(
            createService(SinkDriver.FAST_RETRIES),
            new TableName(PROJECT, "sales", table),
            WriteOptions.APPEND,
            directory)
        .write(TWO_PARTITIONS);

    assertThat(server.rows("sales." + table), contains(EXPECTED_ROWS));
    assertThat(server.partitions(table), empty());
  }

  @Test
  void timesOutOnUnresponsiveEndpoint() throws IOException {
    try (ServerSocket unresponsiveServer =
        new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      MaxCompute service =
          MaxCompute.of(
                  "http://127.0.0.1:" + unresponsiveServer.getLocalPort(), ACCESS_ID, ACCESS_KEY)
              .withRetryOptions(
                  new RetryOptions(1, Duration.ZERO, Duration.ofMillis(300), Duration.ZERO));
      long start = System.nanoTime();

      IOException failure =
          assertThrows(
              IOException.class, () -> service.getTable(new TableName(PROJECT, "", table)));

      assertThat(failure.getMessage(), containsString("no response"));
      assertThat(Duration.ofNanos(System.nanoTime() - start), lessThan(Duration.ofSeconds(5)));
    }
  }

  @Test
  void wrongAccessKeyIsNotRetriable() {
    MaxCompute service = MaxCompute.of(server.endpoint(), ACCESS_ID, "wrong-key");

    IOException failure =
        assertThrows(IOException.class, () -> service.getTable(new TableName(PROJECT, "", table)));

    assertThat(
        WeirException.fromIoError("look up the table", failure).getCode(),
        is(ErrorCode.PERMISSION_DENIED));
    assertThat(failure.getMessage(), containsString("Check accessId and accessKey"));
  }

  @ParameterizedTest
  @CsvSource({"Unauthorized, false, true", "Unauthorized, true, false", "NoPermission, true, true"})
  void authenticationFailureIsRetriableOnlyWithTokenFile(
      String errorCode, boolean tokenInFile, boolean expectedDenied) throws IOException {
    String token =
        tokenInFile
            ? SecretReferences.referToFileContent(
                Files.writeString(directory.resolve("token"), "token"))
            : "token";
    RequestExecutor executor =
        new RequestExecutor(
            new MaxCompute(
                server.endpoint(), "", "", ACCESS_ID, ACCESS_KEY, token, SinkDriver.FAST_RETRIES));
    TunnelException rejection = new TunnelException("rejected");
    rejection.setErrorCode(errorCode);

    IOException failure =
        assertThrows(
            IOException.class,
            () ->
                executor.call(
                    "testing",
                    Duration.ofSeconds(5),
                    () -> {
                      throw rejection;
                    }));

    assertThat(
        failure.getClass(),
        is(expectedDenied ? AccessDeniedException.class : RequestRejectedException.class));
  }

  @Nested
  class AppendContract extends TableContract {
    AppendContract() {
      super(WriteOptions.APPEND);
    }
  }

  @Nested
  class TruncateContract extends TableContract {
    TruncateContract() {
      super(WriteOptions.TRUNCATE);
    }
  }

  abstract class TableContract extends SinkContract {
    private final WriteOptions options;

    TableContract(WriteOptions options) {
      this.options = options;
    }

    @Override
    protected Sink<?> createSink(Path outputDirectory) throws IOException {
      server.create(table, "id bigint", "");
      MaxCompute service = createService(SinkDriver.FAST_RETRIES);
      return MaxComputeSink.to(
          service, service.getTable(new TableName(PROJECT, "", table)), options);
    }

    @Override
    protected List<Long> readIds() {
      return server.rows(table).stream()
          .map(row -> Long.valueOf(row.substring(row.indexOf(':') + 1).strip()))
          .toList();
    }
  }

  private SinkDriver failAfterOneCommit(WriteOptions options) throws IOException {
    SinkDriver driver = createDriver(options);
    server.inject(table, Call.COMMIT, Fault.FAIL, 1, Integer.MAX_VALUE);
    assertThrows(IOException.class, () -> driver.write(TWO_PARTITIONS));
    assertThat(driver.state.all(), empty());
    server.heal(table);
    return driver;
  }

  private static List<List<?>> createPartitionedRows(int count) {
    return IntStream.range(0, count).<List<?>>mapToObj(n -> List.of(n, "p" + n)).toList();
  }

  private SinkDriver createDriver(WriteOptions options) throws IOException {
    return createDriver(options, SinkDriver.FAST_RETRIES);
  }

  private SinkDriver createDriver(WriteOptions options, RetryOptions retryOptions)
      throws IOException {
    return new SinkDriver(
        createService(retryOptions), new TableName(PROJECT, "", table), options, directory);
  }

  private static MaxCompute createService(RetryOptions retryOptions) {
    return MaxCompute.of(server.endpoint(), ACCESS_ID, ACCESS_KEY).withRetryOptions(retryOptions);
  }
}
