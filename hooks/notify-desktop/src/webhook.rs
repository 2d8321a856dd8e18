//! Posts a notification to the user's webhook. Its URL is a secret, and appears in no error.

use std::time::Duration;

use anyhow::{anyhow, ensure};
use serde_json::json;

use crate::WebhookFormat;
use crate::notice::{Notice, escape_markup};

pub(crate) fn post(
    url: &str,
    format: Option<WebhookFormat>,
    notice: &Notice,
) -> anyhow::Result<()> {
    let uri = url
        .parse::<ureq::http::Uri>()
        .ok()
        .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.ok_or_else(|| anyhow!("`webhook` is not an http or https URL"))?;
    let is_ntfy = uri.host().is_some_and(|host| host.contains("ntfy"));
    let request = ureq::post(uri)
        .config()
        .timeout_global(Some(Duration::from_secs(8)))
        .max_redirects(0)
        .http_status_as_error(false)
        .build();
    let sent = match format.unwrap_or(if is_ntfy {
        WebhookFormat::Ntfy
    } else {
        WebhookFormat::Slack
    }) {
        WebhookFormat::Ntfy => request
            .query("title", &notice.title)
            .query("priority", if notice.is_urgent { "high" } else { "default" })
            .send(&notice.body),
        WebhookFormat::Slack => {
            let text = escape_markup(&format!("{}\n{}", notice.title, notice.body));
            let message = json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false});
            request.content_type("application/json").send(message.to_string())
        }
    };
    let status = sent.map_err(|error| anyhow!(error.to_string().replace(url, "the URL")))?.status();
    ensure!(status.is_success(), "it answered {status}");
    Ok(())
}
