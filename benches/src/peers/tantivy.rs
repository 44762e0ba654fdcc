//! tantivy with English stems and snippets, in one segment.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use tantivy::collector::TopDocs;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::{Index, IndexWriter, TantivyDocument, doc};

use crate::corpus::Corpus;
use crate::fixture::Fixture;
use crate::timing;

pub fn measure(fixture: &Fixture) -> Result<f64> {
    let index = Index::open_in_dir(fixture.kept("tantivy", |folder| build(&fixture.corpus, folder))?)?;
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

fn build(corpus: &Corpus, folder: &Path) -> Result<()> {
    let indexing = TextFieldIndexing::default().set_tokenizer("en_stem").set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    // One field keeps a query a flat union of terms, which tantivy prunes best.
    let text = schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing).set_stored());
    let index = Index::create_in_dir(folder, schema.build())?;
    let mut writer: IndexWriter = index.writer_with_num_threads(1, 2_000_000_000)?;
    for note in corpus.searchable_ids().map(|id| corpus.note(id)) {
        writer.add_document(doc!(text => format!("{}\n{}\n{}", note.title, note.tags.join(" "), note.body)))?;
    }
    writer.commit()?;
    Ok(writer.wait_merging_threads()?)
}
