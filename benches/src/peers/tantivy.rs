//! tantivy with English stems and snippets, in one segment.

use std::hint::black_box;

use anyhow::{Result, ensure};
use tantivy::collector::TopDocs;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::{Index, IndexWriter, Searcher, TantivyDocument, doc};

use crate::fixture::Fixture;
use crate::recall::data::Note;
use crate::recall::engine;
use crate::timing;

pub fn measure(fixture: &Fixture) -> Result<f64> {
    let index = Index::open_in_dir(
        fixture.kept("tantivy", |folder| fill(&Index::create_in_dir(folder, schema())?, fixture.texts()))?,
    )?;
    let text = index.schema().get_field("text")?;
    let (parser, searcher) = (QueryParser::for_index(&index, vec![text]), index.reader()?.searcher());
    timing::per_query(&fixture.queries, |words| {
        let query = parser.parse_query(words)?;
        let hits = searcher.search(&query, &TopDocs::with_limit(10).order_by_score())?;
        ensure!(!hits.is_empty(), "tantivy found nothing for {words:?}");
        let snippets = SnippetGenerator::create(&searcher, &*query, text)?;
        for (_, address) in hits {
            black_box(snippets.snippet_from_doc(&searcher.doc::<TantivyDocument>(address)?));
        }
        Ok(())
    })
}

/// One field keeps a query a flat union of terms, which tantivy prunes best.
fn schema() -> Schema {
    let indexing = TextFieldIndexing::default().set_tokenizer("en_stem").set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing).set_stored());
    schema.build()
}

/// One thread writes one segment, so a document's id is its place among `texts`.
fn fill(index: &Index, texts: impl Iterator<Item = String>) -> Result<()> {
    let field = index.schema().get_field("text")?;
    let mut writer: IndexWriter = index.writer_with_num_threads(1, 2_000_000_000)?;
    for text in texts {
        writer.add_document(doc!(field => text))?;
    }
    writer.commit()?;
    Ok(writer.wait_merging_threads()?)
}

/// For the recall tables.
pub struct Tantivy {
    parser: QueryParser,
    searcher: Searcher,
}

impl Tantivy {
    pub fn new(notes: &[Note]) -> Result<Self> {
        let index = Index::create_in_ram(schema());
        fill(&index, notes.iter().map(|note| note.text.clone()))?;
        let parser = QueryParser::for_index(&index, vec![index.schema().get_field("text")?]);
        Ok(Self { parser, searcher: index.reader()?.searcher() })
    }
}

impl engine::Index for Tantivy {
    fn search(&self, query: &str) -> Result<Vec<usize>> {
        // Signs and capitals would be read as the query language's operators.
        let words = query.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
        let top = TopDocs::with_limit(engine::TOP).order_by_score();
        let hits = self.searcher.search(&self.parser.parse_query(&words)?, &top)?;
        Ok(hits.into_iter().map(|(_, address)| address.doc_id as usize).collect())
    }
}
