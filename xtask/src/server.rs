//! A real API server and its etcd, on loopback.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;
use ureq::http::Request;
use ureq::tls::TlsConfig;

const TIMEOUT: Duration = Duration::from_secs(180);

/// Admission plugins that depend on other objects in the cluster, or that call endpoints named in a manifest.
const DISABLED_ADMISSION_PLUGINS: &str = "ServiceAccount,NamespaceLifecycle,LimitRanger,ResourceQuota,Priority,RuntimeClass,\
    DefaultStorageClass,DefaultIngressClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,\
    ValidatingAdmissionPolicy";

/// Dropping this kills both processes and removes their data.
pub struct Server {
    url: String,
    token: String,
    agent: Agent,
    // Fields drop in declaration order: the API server, then etcd, then their directory.
    api: Process,
    etcd: Process,
    directory: TempDir,
}

pub struct Response {
    pub status: u16,
    pub body: String,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn parse_json(&self) -> Result<Value> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

impl Server {
    /// Starts `kube-apiserver` and `etcd`, each from `binaries` if present there, and otherwise from the PATH.
    /// `flags` are passed to the API server.
    pub fn start(binaries: Option<&Path>, flags: &[&str]) -> Result<Self> {
        let directory = TempDir::with_prefix("kubevet-server-")?;
        let token: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        fs::write(directory.path().join("tokens.csv"), format!("{token},admin,1,\"system:masters\"\n"))?;
        let [client_port, peer_port, port] = find_free_ports()?;

        let etcd_url = format!("http://127.0.0.1:{client_port}");
        let etcd_flags = format!(
            "--data-dir=etcd --unsafe-no-fsync --listen-client-urls={etcd_url} --advertise-client-urls={etcd_url} \
             --listen-peer-urls=http://127.0.0.1:{peer_port}"
        );
        // The key that the server generates for its certificate also signs service account tokens.
        let api_flags = format!(
            "--etcd-servers={etcd_url} --cert-dir=certs --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --secure-port={port} --endpoint-reconciler-type=none --token-auth-file=tokens.csv \
             --authorization-mode=AlwaysAllow --service-account-issuer=kubevet \
             --service-account-key-file=certs/apiserver.key --service-account-signing-key-file=certs/apiserver.key \
             --service-cluster-ip-range=10.96.0.0/16 --allow-privileged=true \
             --disable-admission-plugins={DISABLED_ADMISSION_PLUGINS}"
        );
        let etcd = Process::start("etcd", binaries, directory.path(), etcd_flags.split(' '))?;
        let api_flags = api_flags.split(' ').chain(flags.iter().copied());
        let api = Process::start("kube-apiserver", binaries, directory.path(), api_flags)?;

        let agent = Agent::config_builder()
            .tls_config(TlsConfig::builder().disable_verification(true).build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .build()
            .into();
        let mut server = Self { url: format!("https://127.0.0.1:{port}"), token, agent, api, etcd, directory };
        server.wait_until_ready()?;
        Ok(server)
    }

    /// Returns the JSON at `path`, such as `/openapi/v2`. A non-2xx status is an error.
    pub fn get_json(&self, path: &str) -> Result<Value> {
        let response = self.send_request("GET", path, "application/json", "")?;
        ensure!(response.is_success(), "GET {path} returned {}: {}", response.status, response.body);
        response.parse_json()
    }

    /// Sends a request. A non-2xx status is returned as a `Response`, not as an error.
    pub fn send_request(&self, method: &str, path: &str, content_type: &str, body: &str) -> Result<Response> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Accept", "application/json")
            .header("Content-Type", content_type)
            .body(body)?;
        let mut response = self.agent.run(request).with_context(|| format!("{method} {path}"))?;
        let body = response.body_mut().with_config().limit(u64::MAX).read_to_string()?;
        Ok(Response { status: response.status().as_u16(), body })
    }

    /// Returns a kubectl command that connects to this server and ignores the user's kubeconfig.
    pub fn build_kubectl_command(&self) -> Command {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", self.directory.path().join("no-configuration"));
        command.args(["--insecure-skip-tls-verify", "--server", &self.url, "--token", &self.token, "--cache-dir"]);
        command.arg(self.directory.path().join("kubectl-cache"));
        command
    }

    /// Starts the control plane component `name` as a client of this server. It listens on no port.
    pub fn start_component(&self, name: &'static str, binaries: Option<&Path>, flags: &[&str]) -> Result<Process> {
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": {"server": self.url, "insecure-skip-tls-verify": true}}],
            "users": [{"name": "admin", "user": {"token": self.token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "current-context": "local",
        });
        fs::write(self.directory.path().join("kubeconfig"), kubeconfig.to_string())?;
        let common_flags = ["--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0"];
        Process::start(name, binaries, self.directory.path(), common_flags.iter().chain(flags).copied())
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        let start = Instant::now();
        while !self.send_request("GET", "/readyz", "text/plain", "").is_ok_and(|response| response.is_success()) {
            self.etcd.ensure_running()?;
            self.api.ensure_running()?;
            ensure!(start.elapsed() < TIMEOUT, "the API server did not become ready:\n{}", self.api.read_log_tail());
            thread::sleep(Duration::from_millis(250));
        }
        Ok(())
    }
}

/// Returns three free ports. All listeners stay open until the last is bound, so the ports are distinct.
fn find_free_ports() -> Result<[u16; 3]> {
    let listen = || TcpListener::bind("127.0.0.1:0");
    let (first, second, third) = (listen()?, listen()?, listen()?);
    Ok([first.local_addr()?.port(), second.local_addr()?.port(), third.local_addr()?.port()])
}

/// Dropping this kills the process.
pub struct Process {
    name: &'static str,
    child: Child,
    log_path: PathBuf,
}

impl Process {
    fn start<'a>(
        name: &'static str,
        binaries: Option<&Path>,
        directory: &Path,
        flags: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let program = binaries.and_then(|binaries| binaries.join(name).canonicalize().ok());
        let log_path = directory.join(format!("{name}.log"));
        let output = File::create(&log_path)?;
        let child = Command::new(program.unwrap_or_else(|| name.into()))
            .args(flags)
            .current_dir(directory)
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()
            .with_context(|| format!("cannot start {name}; conda-forge has it in `kubernetes-server` or `etcd`"))?;
        Ok(Self { name, child, log_path })
    }

    pub fn ensure_running(&mut self) -> Result<()> {
        match self.child.try_wait()? {
            Some(status) => bail!("{} exited with {status}:\n{}", self.name, self.read_log_tail()),
            None => Ok(()),
        }
    }

    fn read_log_tail(&self) -> String {
        let log = fs::read_to_string(&self.log_path).unwrap_or_default();
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(10)..].join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Ignore errors: the process may have exited already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
