package bot;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.StatusException;
import java.util.HashMap;
import java.util.Map;
import soloarena.v1.Answer;
import soloarena.v1.Answers;
import soloarena.v1.Batch;
import soloarena.v1.Decision;
import soloarena.v1.Hello;
import soloarena.v1.HouseRules;
import soloarena.v1.PlayRequest;
import soloarena.v1.RefereeServiceGrpc;

/** Talks to the referee. The strategy is in {@link Strategy}. */
public final class Main {
  private static final Map<Integer, View> GAMES = new HashMap<>();
  private static HouseRules rules;

  public static void main(String[] arguments) throws InterruptedException, StatusException {
    String address = System.getenv("ARENA_ADDRESS");
    if (address == null) {
      System.err.println("ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`");
      System.exit(1);
    }
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    try {
      var stream = RefereeServiceGrpc.newBlockingV2Stub(channel).play();
      String token = System.getenv().getOrDefault("ARENA_TOKEN", "");
      var hello = Hello.newBuilder().setProtocolVersion(1).setToken(token);
      stream.write(PlayRequest.newBuilder().setHello(hello).build());

      for (var response = stream.read(); response != null; response = stream.read()) {
        if (response.hasWelcome()) {
          rules = response.getWelcome().getRules();
        }
        Batch batch = response.getBatch();
        batch.getEndingsList().forEach(ending -> GAMES.remove(ending.getGameId()));
        if (batch.getDecisionsCount() > 0) {
          var reply = Answers.newBuilder().setBatchId(batch.getBatchId());
          batch.getDecisionsList().forEach(decision -> reply.addAnswers(answer(decision, batch.getSeconds())));
          stream.write(PlayRequest.newBuilder().setAnswers(reply).build());
        }
      }
    } finally {
      channel.shutdownNow();
    }
  }

  private static Answer.Builder answer(Decision decision, double seconds) {
    View view = GAMES.computeIfAbsent(decision.getGameId(), id -> new View()).hear(decision);
    view.seconds = seconds;
    view.rules = rules;
    var answer = Answer.newBuilder().setGameId(decision.getGameId());
    switch (decision.getKind()) {
      case DECISION_KIND_CALL -> answer.setCall(Strategy.call(view));
      case DECISION_KIND_TRUMPS -> answer.setTrumps(Strategy.trumps(view));
      default -> answer.setCard(Strategy.play(view));
    }
    view.metrics.forEach((name, value) -> answer.putMetrics(name, value.doubleValue()));
    return answer.setNote(view.note);
  }
}
