// The public functions, as thin covers for jobs.
#include "count/job.hpp"

namespace ktour {
namespace {

class ProgressRelay final : public Observer {
public:
    explicit ProgressRelay(const Options& options) : options_(options) {}

    void progress(const Status& status) override {
        if (options_.on_progress) options_.on_progress(status.progress);
    }

private:
    const Options& options_;
};

Result result_of(const Report& report) {
    Result result{.outcome = report.outcome, .method = report.method};
    if (report.answer) result.count = report.answer->count.get_str();
    return result;
}

}  // namespace

Result count(const Problem& problem, const Options& options) {
    ProgressRelay relay(options);
    return result_of(run_count({{problem}, options}, relay));
}

Result for_each_tour(const Problem& problem, const std::function<bool(Tour)>& visit,
                     const Options& options) {
    ProgressRelay relay(options);
    return result_of(run_listing({{problem}, options}, visit, relay));
}

}  // namespace ktour
