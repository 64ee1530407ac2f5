//! The application. It owns the other layers' state, draws the views, and applies their commands and the jobs' replies.

mod assets;
mod browsing;
mod commands;
mod documents;
mod exports;
mod frame;
mod links;
mod masks;
mod outputs;
mod replies;
mod session;
mod tab;
mod undo;
mod workspace;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Pos2, Rect, Ui};
use egui_dock::DockState;
use glam::UVec2;

use crate::diagnostic::Diagnostic;
use crate::editor::model::document::DocumentId;
use crate::editor::services::Services;
use crate::editor::services::asset_browser::AssetBrowser;
use crate::editor::services::dialogs::Dialogs;
use crate::editor::services::export_targets::ExportTargets;
use crate::editor::services::gpu_errors::GpuErrors;
use crate::editor::services::home::PREFERENCES;
use crate::editor::services::loading::{self, Ids};
use crate::editor::services::preferences::Preferences;
use crate::editor::services::preview::Preview;
use crate::editor::services::session::Session;
use crate::editor::services::unsaved::SharedGraphs;
use crate::editor::views::command::Command;
use crate::editor::views::dock::{self, Panel};
use crate::editor::views::image_browser::ImageBrowser;
use crate::editor::views::prompts::Prompt;
use crate::editor::views::status_bar::Status;
use crate::editor::views::theme;
use crate::editor::views::widgets::RecentColors;
use crate::files::AllowedFolders;
use crate::graph::{Edit, Graph};
use crate::live::{Studio, Timings};
use assets::{DroppedFile, DroppedImage};
use session::Quitting;
use tab::Tab;

/// The keys of the state that persists between runs.
const DOCK_KEY: &str = "dock";

const RECENT_KEY: &str = "recent";

const PREVIEW_KEY: &str = "preview";

const POLLING_KEY: &str = "polling";

/// How the editor starts.
pub struct Options {
    /// A graph or a folder. `None` opens the last session, or else the built-in matcap graph.
    pub open: Option<PathBuf>,
    /// The folder for the editor's own data.
    pub home: PathBuf,
    /// Shows the file dialogs.
    pub dialogs: Arc<dyn Dialogs>,
}

/// The editor, as an [`eframe::App`].
pub struct Editor {
    ctx: egui::Context,
    services: Services,
    /// Never empty.
    tabs: Vec<Tab>,
    /// An index into `tabs`.
    active: usize,
    ids: Ids,
    dock: DockState<Panel>,
    preview: Preview,
    folder: Option<AssetBrowser>,
    gallery: Option<AssetBrowser>,
    recent: Vec<PathBuf>,
    prompt: Option<Prompt>,
    shows_tutorial: bool,
    /// Commands from panels that run at the start of the next frame.
    deferred: Vec<Command>,
    /// Files that wait for the system to say where the pointer is.
    dropped_files: Vec<DroppedFile>,
    /// Dropped images whose role the user has yet to be asked for.
    dropped_images: VecDeque<DroppedImage>,
    status: Option<Status>,
    shared_graphs: SharedGraphs,
    image_browser: Option<ImageBrowser>,
    preferences: Preferences,
    /// `None` until the last one has been read.
    session: Option<Session>,
    export_targets: ExportTargets,
    quitting: Option<Quitting>,
    /// The document whose view `preview` holds.
    previewed: Option<DocumentId>,
    /// Where the Preview panel was in this frame.
    preview_rect: Option<Rect>,
    /// Whether files are polled for changes, as a network drive needs.
    polls: bool,
    /// Where exports and Collect may copy files from, until the editor closes.
    allowed_folders: AllowedFolders,
    /// `None` without a real window, as in tests.
    pub(super) gpu_errors: Option<GpuErrors>,
    window_title: String,
}

impl Editor {
    /// Starts the editor on eframe's wgpu device.
    pub fn new(creation: &eframe::CreationContext<'_>, options: Options) -> Result<Self, Diagnostic> {
        let ctx = creation.egui_ctx.clone();
        theme::install(&ctx);
        let services = Services::new(creation, &options.home, options.dialogs)?;
        let preferences: Preferences = services.home.read(PREFERENCES);
        ctx.set_zoom_factor(preferences.ui_scale.clamp(0.5, 4.0));
        RecentColors::restore(&ctx, preferences.recent_colors.clone());
        let mut editor = Self {
            ctx,
            services,
            tabs: Vec::new(),
            active: 0,
            ids: Ids::default(),
            dock: DockState::new(Vec::new()),
            preview: Preview::new(remembered(creation, PREVIEW_KEY).unwrap_or_default()),
            folder: None,
            gallery: None,
            recent: remembered(creation, RECENT_KEY).unwrap_or_default(),
            prompt: None,
            shows_tutorial: false,
            dropped_files: Vec::new(),
            dropped_images: VecDeque::new(),
            status: None,
            shared_graphs: SharedGraphs::default(),
            image_browser: None,
            preferences,
            session: None,
            export_targets: ExportTargets::new(),
            quitting: None,
            previewed: None,
            preview_rect: None,
            deferred: Vec::new(),
            polls: false,
            allowed_folders: AllowedFolders::default(),
            gpu_errors: None,
            window_title: String::new(),
        };
        let first = editor.empty_document();
        let restored = remembered(creation, DOCK_KEY).and_then(|dock| dock::restored(dock, first.id));
        editor.dock = restored.unwrap_or_else(|| dock::default_layout(vec![Panel::Graph(first.id)]));
        editor.tabs.push(Tab::new(first));
        editor.set_polling(remembered(creation, POLLING_KEY).unwrap_or_default());
        loading::start(&editor.services, editor.ids.clone(), options.open);
        Ok(editor)
    }

    /// The graph in the active tab.
    pub fn graph(&self) -> &Graph {
        self.active().document.graph()
    }

    /// Whether a tile of the Folder panel still waits for its first picture.
    pub fn is_drawing_folder(&self) -> bool {
        let mut tiles = self.folder.iter().flat_map(|folder| folder.graphs.values());
        tiles.any(|tile| tile.picture.is_none() && tile.error.is_none())
    }

    /// Whether a job or a draw is still outstanding.
    pub fn is_busy(&self) -> bool {
        self.services.jobs.is_busy() || self.services.gpu_throttle.is_behind() || !self.dropped_files.is_empty()
    }

    /// Whether a reply or a command is waiting for the next frame.
    pub fn has_news(&self) -> bool {
        self.services.jobs.has_replies() || !self.deferred.is_empty()
    }

    /// How many type checks, and how many shaders, the editor has asked for so far.
    pub fn compilations(&self) -> (usize, usize) {
        (self.services.checks.get(), self.services.studio.programs_built())
    }

    /// Edits the active graph as one undo step. Returns false if that is refused, and the status bar says why.
    pub fn apply(&mut self, edits: Vec<Edit>) -> bool {
        self.ctx.request_repaint();
        self.active_mut().apply(&edits)
    }

    /// The timings that the status bar shows.
    pub fn timings(&self) -> Timings {
        self.active().cache.stopwatch.timings
    }

    /// The parts of [`Timings::edit_to_pixel`], in milliseconds and in order.
    pub fn edit_stages(&self) -> [(&'static str, f64); 4] {
        self.active().cache.stopwatch.stages()
    }

    /// The size of the picture that [`Timings::edit_to_pixel`] was measured to.
    pub fn edit_size(&self) -> UVec2 {
        self.active().cache.stopwatch.edit_size
    }

    /// The size at which the preview's picture was drawn. It is scaled to fill the panel.
    pub fn preview_size(&self) -> Option<UVec2> {
        self.preview.renderer.size()
    }

    /// How many frames the preview has drawn so far.
    pub fn preview_frames(&self) -> u64 {
        self.preview.renderer.frames
    }

    /// Where the Preview panel is in the window.
    pub fn preview_rect(&self) -> Option<Rect> {
        self.preview_rect
    }

    /// Whether the preview shows the interpreter's picture, while the graph's own pipeline is being built.
    pub fn is_interpreting(&self) -> bool {
        self.active()
            .cache
            .previews
            .current
            .as_ref()
            .is_some_and(|state| state.gpu_scene.slowest_material().interpreted_work().is_some())
    }

    /// How many of the active graph's thumbnails have been drawn so far.
    pub fn thumbnails_drawn(&self) -> usize {
        self.active().cache.thumbnails.drawn
    }

    /// The caches and the device that the editor renders with.
    pub fn studio(&self) -> &Studio {
        &self.services.studio
    }

    /// Where a node of the active graph is in the window.
    pub fn node_rect(&self, id: &str) -> Option<Rect> {
        self.active().canvas.node_on_screen(id)
    }

    /// Where an input's or an output's socket is in the window.
    pub fn socket(&self, id: &str, port: &str, is_output: bool) -> Option<Pos2> {
        self.active().canvas.socket_on_screen(id, port, is_output)
    }

    fn active(&self) -> &Tab {
        &self.tabs[self.active]
    }

    fn active_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    fn index_of(&self, id: DocumentId) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.document.id == id)
    }

    fn tab(&self, id: DocumentId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.document.id == id)
    }

    fn tab_mut(&mut self, id: DocumentId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.document.id == id)
    }

    fn say(&mut self, message: String) {
        self.status = Some(Status { message, is_error: false });
    }

    fn report(&mut self, problem: Diagnostic) {
        self.status = Some(Status { message: problem.headline(), is_error: true });
    }
}

fn remembered<T: serde::de::DeserializeOwned>(creation: &eframe::CreationContext<'_>, key: &str) -> Option<T> {
    eframe::get_value(creation.storage?, key)
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.run_frame(ui, frame);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.save_session();
        eframe::set_value(storage, DOCK_KEY, &self.dock);
        eframe::set_value(storage, POLLING_KEY, &self.polls);
        eframe::set_value(storage, RECENT_KEY, &self.recent);
        eframe::set_value(storage, PREVIEW_KEY, &self.preview.settings);
    }

    /// Off, because egui would store a layer for every node that was ever visible.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}
