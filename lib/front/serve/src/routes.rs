//! The paths that the server answers. All but the health check need a token, and nothing is read of a request without.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use cx_cli::remote::{MAX_REQUEST_BYTES, REPOSITORIES_PATH, REQUEST_PATH, too_large};
use cx_note::{Failure, Note, Notes, RemoteNote};
use cx_query::remote::RepositoryRow;
use cx_store::published::Remote;
use serde::Serialize;
use tokio::sync::Semaphore;

use crate::access::{AccessFile, Grant};
use crate::mcp;
use crate::service::{Reading, Service};

const BODY_TIME: Duration = Duration::from_secs(30);
const MAX_HEALTH_CHECKS: usize = 4;

struct Gate {
    access: AccessFile,
    service: Arc<Service>,
    /// One for each request that runs or waits.
    places: Semaphore,
    health_checks: Arc<Semaphore>,
}

pub fn router(service: Arc<Service>, access: AccessFile) -> Router {
    let places = Semaphore::new((service.limits.workers + service.limits.queue) as usize);
    let health_checks = Arc::new(Semaphore::new(MAX_HEALTH_CHECKS));
    let gate = Arc::new(Gate { access, service: service.clone(), places, health_checks });
    Router::new()
        .route(REQUEST_PATH, post(answer))
        .route(REPOSITORIES_PATH, get(repositories))
        .route_service("/mcp", mcp::endpoint(service.clone()))
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(gate.clone(), admit))
        .route("/metrics", get(metrics))
        .layer(middleware::from_fn_with_state(gate.clone(), authorise))
        .route("/health", get(health).with_state(gate))
        .with_state(service)
}

async fn authorise(State(gate): State<Arc<Gate>>, mut request: Request, next: Next) -> Response {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token =
        header.and_then(|value| value.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    match token.map_or(Ok(None), |(_, token)| gate.access.grant_of(token.trim())) {
        Ok(Some(grant)) => {
            request.extensions_mut().insert(grant);
            next.run(request).await
        }
        Ok(None) => {
            gate.service.report.refusal("unauthorised", None);
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], "a valid token is needed\n")
                .into_response()
        }
        Err(error) => {
            gate.service.report.refusal("access_file_unreadable", Some(format!("{error:#}")));
            failure(
                StatusCode::SERVICE_UNAVAILABLE,
                anyhow!("the server cannot read its access file; tell its operator"),
            )
        }
    }
}

/// Gives the request a place in the queue, and reads its body within the limits.
async fn admit(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let Ok(_place) = gate.places.try_acquire() else {
        gate.service.report.refusal("busy", None);
        return ([(header::RETRY_AFTER, "1")], failure_of(RemoteNote::Busy.into())).into_response();
    };
    let (head, body) = request.into_parts();
    match tokio::time::timeout(BODY_TIME, axum::body::to_bytes(body, MAX_REQUEST_BYTES)).await {
        Ok(Ok(bytes)) => next.run(Request::from_parts(head, Body::from(bytes))).await,
        Ok(Err(_)) => {
            gate.service.report.refusal("too_large", None);
            failure(StatusCode::PAYLOAD_TOO_LARGE, too_large())
        }
        Err(_) => failure(StatusCode::REQUEST_TIMEOUT, anyhow!("the request came too slowly; try again")),
    }
}

async fn answer(State(service): State<Arc<Service>>, Extension(grant): Extension<Arc<Grant>>, body: Bytes) -> Response {
    let request: cx_query::Request = match serde_json::from_slice(&body) {
        Ok(request) => request,
        Err(error) => {
            service.report.refusal("bad_request", None);
            let remedy = concat!("use cx ", env!("CARGO_PKG_VERSION"), ", as the server does");
            return failure(StatusCode::BAD_REQUEST, anyhow!("the request cannot be read ({error}); {remedy}"));
        }
    };
    drop(body);
    if request.question.needs_checkout() {
        return failure_of(RemoteNote::NotServed.into());
    }
    let question = request.question.name();
    let respond = move |reading: &Reading| {
        if let Some(refusal) = reading.refusal() {
            return failure_of(refusal);
        }
        let mut response = request.respond(&reading.context);
        response.notes.warnings.extend(reading.warning.clone());
        json(StatusCode::OK, &response)
    };
    service.run(grant, question, respond).await.unwrap_or_else(failure_of)
}

async fn repositories(State(service): State<Arc<Service>>, Extension(grant): Extension<Arc<Grant>>) -> Response {
    let list = |reading: &Reading| {
        json(StatusCode::OK, &Vec::from_iter(reading.view.repositories().all().iter().map(|it| RepositoryRow::of(it))))
    };
    service.run(grant, "Repositories", list).await.unwrap_or_else(failure_of)
}

async fn metrics(State(service): State<Arc<Service>>) -> Response {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, content_type)], service.report.metrics()).into_response()
}

/// It says only whether the engine answers.
async fn health(State(gate): State<Arc<Gate>>) -> Response {
    let turn = gate.health_checks.clone().acquire_owned().await;
    let check = move || turn.is_ok() && gate.service.is_healthy();
    match tokio::task::spawn_blocking(check).await {
        Ok(true) => "ok\n".into_response(),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the engine does not answer\n").into_response(),
    }
}

fn json(status: StatusCode, value: &impl Serialize) -> Response {
    match serde_json::to_vec(value) {
        Ok(bytes) => (status, [(header::CONTENT_TYPE, "application/json")], bytes).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn failure(status: StatusCode, error: anyhow::Error) -> Response {
    json(status, &cx_query::Response { results: Err(Failure::of(&error)), notes: Notes::default() })
}

/// A proxy may try another server after a status from 500 up.
fn failure_of(note: Note) -> Response {
    let status = match &note {
        Note::Remote(RemoteNote::EngineFailed { .. }) => StatusCode::BAD_GATEWAY,
        Note::Remote(RemoteNote::Busy | RemoteNote::KeepsChanging) => StatusCode::SERVICE_UNAVAILABLE,
        Note::Remote(RemoteNote::TimedOut { .. }) => StatusCode::GATEWAY_TIMEOUT,
        Note::Remote(RemoteNote::InternalError) => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    };
    failure(status, note.into())
}
