//! A host's own embedder. It is a model like any other, so it has a session, and sees what that may see.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use super::auxiliary::explain;
use crate::config::destination::Destination;
use crate::error::{Error, ErrorCode, Result};
use crate::format::secrets;
use crate::format::vector::{Calibration, Meaning, ModelId, Vector};
use crate::guard::prose::TextsToEmbed;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::Provenance;
use crate::guard::source::{SourceId, Views};
use crate::index::entry::text_key;
use crate::index::meaning::batch::PartId;
use crate::index::meaning::calibration::{UNRELATED_TEXTS, calibrated};
use crate::index::meaning::parts;
use crate::recall::prompt::questions_in;

const MAX_QUESTIONS: usize = 16;
const DEFAULT_PARTS: usize = 32;
const MAX_PARTS: usize = 64;
/// A request that is never answered is dropped once this many later ones wait.
const MAX_OPEN_REQUESTS: usize = 16;

/// Asks what the host's embedder should turn into vectors.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct VectorsRequest {
    /// Up to 16 queries, prompts or new notes that this handle is about to be given. Those calls then go by meaning too.
    #[serde(default)]
    #[setters(skip)]
    pub questions: Vec<String>,
    /// How many parts of waiting notes to add, from 0 to 64. Default: 32.
    pub max_parts: Option<usize>,
}

impl VectorsRequest {
    /// For one query, prompt or new note, and some of the notes that wait.
    pub fn new(question: impl Into<String>) -> Self {
        Self { questions: vec![question.into()], max_parts: None }
    }
}

from_text!(VectorsRequest);

/// What the embedder made of the texts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct VectorsReply {
    /// The request's id.
    pub id: String,
    /// One for each text, in order, all with the same number of dimensions, up to 4,096. Their lengths do not matter.
    pub vectors: Vec<Vec<f32>>,
}

impl VectorsReply {
    /// The embedder gave `vectors` for `texts`.
    pub fn new(texts: &TextsToEmbed, vectors: Vec<Vec<f32>>) -> Self {
        Self { id: texts.id().to_owned(), vectors }
    }
}

/// What the texts of a request stand for, in order. It holds none of them.
#[derive(Clone)]
pub(super) struct OpenRequest {
    id: String,
    questions: Vec<u64>,
    parts: Vec<(SourceId, PartId)>,
    /// When it is not known yet, the texts end with those that tell it.
    calibration: Option<Calibration>,
}

impl Session {
    /// The texts to embed with the model at `destination`: the questions, and then parts of the notes that this session
    /// may see and that have no vector from it yet. The first request with a question ends with eight fixed
    /// sentences, which show how high the model's cosines run. Give the vectors to [`apply_vectors`](Self::apply_vectors).
    ///
    /// # Errors
    /// `denied` when that model may be shown nothing, and `too-large` for the request.
    pub fn request_vectors(
        &self,
        request: impl Into<VectorsRequest>,
        destination: &Destination,
    ) -> Result<TextsToEmbed> {
        let VectorsRequest { questions, max_parts } = request.into();
        let most = max_parts.unwrap_or(DEFAULT_PARTS);
        if questions.len() > MAX_QUESTIONS {
            return Err(Error::too_large("questions", MAX_QUESTIONS, "texts"));
        }
        if most > MAX_PARTS {
            return Err(Error::too_large("maxParts", MAX_PARTS, "parts"));
        }
        let (mut asked, mut taken) = (Vec::new(), foldhash::HashSet::default());
        for question in &questions {
            // Masked before any cut, which could leave half of a credential.
            let masked = secrets::mask_new(question);
            // A brief takes a prompt in pieces, and a search or a save takes its text whole.
            for piece in questions_in(question).into_iter().chain(std::iter::once(0..question.len())) {
                let key = Some(text_key(&question[piece.clone()])).filter(|&key| taken.insert(key));
                asked.extend(key.zip(parts::of_question(&masked[piece])));
            }
        }
        let prepare = || self.texts_to_embed(&asked, most, destination);
        prepare().or_else(|stop| if stop.refusal == Refusal::Changed { prepare() } else { Err(stop) }).map_err(refused)
    }

    fn texts_to_embed(
        &self,
        asked: &[(u64, String)],
        most: usize,
        destination: &Destination,
    ) -> Result<TextsToEmbed, Stop> {
        let ticket = self.guard().admit(destination)?;
        let (questions, mut texts): (Vec<u64>, Vec<String>) = asked.iter().cloned().unzip();
        let calibration = if questions.is_empty() {
            Some(Calibration::default())
        } else {
            self.host().calibration_of(self.embedder())
        };
        let mut open = OpenRequest { id: uuid::Uuid::new_v4().to_string(), questions, parts: Vec::new(), calibration };
        let (mut provenance, mut waiting) = (Provenance::default(), 0);
        // While memory is turned off, none of it goes anywhere.
        if self.is_enabled()? {
            self.with_views(|views| {
                for (source, view) in views.iter_mut() {
                    let may_recall = |facets: &_, standing| source.audience.may_recall(facets, standing);
                    let backlog = view.backlog(self.embedder(), &may_recall, most - open.parts.len());
                    waiting += backlog.waiting;
                    for part in backlog.parts {
                        provenance.add(source.id, [&part.doc]);
                        open.parts.push((source.id, part.id));
                        texts.push(part.text);
                    }
                }
                Ok(())
            })?;
        }
        texts.extend(UNRELATED_TEXTS.iter().filter(|_| calibration.is_none()).map(|&text| text.to_owned()));
        let vaults = &|source| self.vault_of(source);
        let released = self.guard().release_texts(ticket, vaults, &provenance, &open.id, texts, waiting)?;
        let requests = &mut self.shared.state.lock().vectors;
        requests.truncate(MAX_OPEN_REQUESTS - 1);
        requests.insert(0, open);
        Ok(released)
    }

    /// Stores the notes' vectors in the cache, and keeps those of the questions with this session's memory or vault, for
    /// all of that handle's calls and sessions. It keeps the latest 1,024.
    ///
    /// # Errors
    /// `not-found` for an unknown id, and `invalid-input` for vectors that do not fit. The request then stays open.
    pub fn apply_vectors(&self, reply: VectorsReply, destination: &Destination) -> Result<()> {
        self.guard().admit(destination).map_err(|refusal| refused(refusal.into()))?;
        let is_answered = |open: &OpenRequest| open.id == reply.id;
        let open = self.shared.state.lock().vectors.iter().find(|open| is_answered(open)).cloned();
        let open =
            open.ok_or_else(|| Error::new(ErrorCode::NotFound, "no open request of this session has that id"))?;
        let unrelated = if open.calibration.is_none() { UNRELATED_TEXTS.len() } else { 0 };
        let (wanted, given) = (open.questions.len() + open.parts.len() + unrelated, reply.vectors.len());
        if wanted != given {
            return Err(Error::input(format!("the request has {wanted} texts, and the reply has {given} vectors")));
        }
        let vectors = reply.vectors.iter().map(|values| Vector::new(values)).collect::<Result<Vec<_>>>()?;
        let (of_questions, of_parts) = vectors.split_at(open.questions.len());
        let (model, calibration) =
            (self.embedder(), open.calibration.unwrap_or_else(|| calibrated(&of_parts[open.parts.len()..])));
        let store = |views: &mut Views| {
            views.iter_mut().for_each(|(_, view)| view.load_vectors(model));
            let stored = views.iter().filter_map(|(_, view)| view.index.vectors.dimensions());
            check_sizes(stored.chain(vectors.iter().map(Vector::dimensions)))?;
            for (source, view) in views {
                let own = open.parts.iter().zip(of_parts).filter(|((of, _), _)| *of == source.id);
                view.add_vectors(model, own.map(|(&(_, part), vector)| (part, vector.clone())).collect());
            }
            Ok(())
        };
        self.with_views(|views| Ok(store(views))).map_err(refused).flatten()?;
        for (&question, vector) in open.questions.iter().zip(of_questions) {
            self.host().keep_meaning(question, Meaning { model, calibration, vector: vector.clone() });
        }
        self.shared.state.lock().vectors.retain(|open| !is_answered(open));
        Ok(())
    }

    fn embedder(&self) -> ModelId {
        ModelId(xxhash_rust::xxh3::xxh3_64(&self.guard().destination().0))
    }
}

fn check_sizes(mut sizes: impl Iterator<Item = usize>) -> Result<()> {
    let first = sizes.next().unwrap_or_default();
    sizes.find(|&size| size != first).map_or(Ok(()), |other| {
        let cause =
            format!("this destination has vectors of {first} and of {other} dimensions; give each model its own");
        Err(Error::input(cause))
    })
}

fn refused(stop: Stop) -> Error {
    stop.cause.clone().unwrap_or_else(|| Error::new(ErrorCode::Denied, explain(stop)))
}
