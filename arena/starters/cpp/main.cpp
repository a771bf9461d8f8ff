// Talks to the referee. The strategy is in strategy.cpp.

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <cstdlib>
#include <iostream>
#include <unordered_map>

#include "soloarena/v1/arena.grpc.pb.h"
#include "strategy.h"

static void Answer(const View& view, pb::Answer& answer) {
  answer.set_game_id(view.decision.game_id());
  switch (view.decision.kind()) {
    case pb::DECISION_KIND_CALL:
      answer.set_call(ChooseCall(view));
      break;
    case pb::DECISION_KIND_TRUMPS:
      answer.set_trumps(ChooseTrumps(view));
      break;
    default:
      answer.set_card(ChooseCard(view));
  }
  answer.set_note(view.note);
  answer.mutable_metrics()->insert(view.metrics.begin(), view.metrics.end());
}

int main() {
  const char* address = std::getenv("ARENA_ADDRESS");
  if (!address) {
    std::cerr << "ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`\n";
    return 1;
  }
  auto channel = grpc::CreateChannel(address, grpc::InsecureChannelCredentials());
  auto referee = pb::RefereeService::NewStub(channel);
  grpc::ClientContext context;
  auto stream = referee->Play(&context);

  pb::PlayRequest request;
  request.mutable_hello()->set_protocol_version(1);
  if (const char* token = std::getenv("ARENA_TOKEN")) request.mutable_hello()->set_token(token);
  stream->Write(request);

  std::unordered_map<uint32_t, View> games;
  pb::HouseRules rules;
  for (pb::PlayResponse response; stream->Read(&response);) {
    if (response.has_welcome()) rules = response.welcome().rules();
    const pb::Batch& batch = response.batch();
    for (const pb::Ending& ending : batch.endings()) games.erase(ending.game_id());
    if (batch.decisions().empty()) continue;
    request.Clear();
    pb::Answers& reply = *request.mutable_answers();
    reply.set_batch_id(batch.batch_id());
    for (const pb::Decision& decision : batch.decisions()) {
      View& view = games[decision.game_id()].Hear(decision);
      view.seconds = batch.seconds();
      view.rules = rules;
      Answer(view, *reply.add_answers());
    }
    stream->Write(request);
  }

  const grpc::Status status = stream->Finish();
  if (!status.ok()) std::cerr << status.error_message() << '\n';
  return status.ok() ? 0 : 1;
}
