//! Talks to the referee. The strategy is in `strategy.rs`.

mod strategy;

mod pb {
    tonic::include_proto!("soloarena.v1");
}

use std::{env, error::Error};

use pb::referee_service_client::RefereeServiceClient;
use pb::{Answer, Answers, Decision, DecisionKind, Hello, PlayRequest};
use pb::{answer::Choice, play_request, play_response};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tonic::transport::Endpoint;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut address = env::var("ARENA_ADDRESS")
        .map_err(|_| "ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`")?;
    if !address.starts_with("unix:") {
        address.insert_str(0, "http://");
    }
    let mut referee = RefereeServiceClient::new(Endpoint::from_shared(address)?.connect().await?);

    let (outbox, messages) = tokio::sync::mpsc::unbounded_channel();
    outbox.send(play_request::Message::Hello(Hello {
        protocol_version: 1,
        token: env::var("ARENA_TOKEN").unwrap_or_default(),
    }))?;
    let requests = UnboundedReceiverStream::new(messages).map(|message| PlayRequest {
        message: Some(message),
    });
    let mut responses = referee.play(requests).await?.into_inner();

    while let Some(response) = responses.message().await? {
        match response.message {
            Some(play_response::Message::Batch(batch)) if !batch.decisions.is_empty() => {
                outbox.send(play_request::Message::Answers(Answers {
                    batch_id: batch.batch_id,
                    answers: batch.decisions.iter().map(answer).collect(),
                }))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn answer(decision: &Decision) -> Answer {
    let mut note = String::new();
    let choice = match decision.kind() {
        DecisionKind::Call => Choice::Call(strategy::call(decision, &mut note).into()),
        DecisionKind::Trumps => Choice::Trumps(strategy::trumps(decision).into()),
        _ => Choice::Card(strategy::play(decision).into()),
    };
    Answer {
        game_id: decision.game_id,
        choice: Some(choice),
        note,
    }
}
