// Berlekamp and Massey's algorithm gives the rule modulo a prime, and the Chinese remainder theorem
// joins those of several. A prime can only make a rule look shorter, so one of that length that
// holds in the integers is the shortest.
#include "table/shortest_recurrence.hpp"

#include <algorithm>
// Last, as they define short macros.
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

namespace ktour {
namespace {

constexpr mp_limb_t primes_from = mp_limb_t{1} << 62;

/// FLINT keeps numbers for reuse on each thread until it is told to free them.
class ThreadCaches {
public:
    ThreadCaches() = default;
    ThreadCaches(const ThreadCaches&) = delete;
    ThreadCaches& operator=(const ThreadCaches&) = delete;
    ~ThreadCaches() { flint_cleanup(); }
};

class Polynomial {
public:
    Polynomial() { fmpz_poly_init(value); }
    Polynomial(const Polynomial&) = delete;
    Polynomial& operator=(const Polynomial&) = delete;
    ~Polynomial() { fmpz_poly_clear(value); }

    void set(slong power, const BigCount& coefficient) {
        fmpz number = 0;
        fmpz_set_mpz(&number, coefficient.get_mpz_t());
        fmpz_poly_set_coeff_fmpz(value, power, &number);
        fmpz_clear(&number);
    }

    [[nodiscard]] BigCount at(slong power) const {
        BigCount coefficient;
        if (power < value->length) fmpz_get_mpz(coefficient.get_mpz_t(), value->coeffs + power);
        return coefficient;
    }

    fmpz_poly_t value;  // NOLINT(modernize-avoid-c-arrays): FLINT's own type
};

/// Whether the characteristic polynomial takes every run of terms to 0.
bool holds(const Polynomial& characteristic, const std::vector<BigCount>& terms) {
    const auto count = std::ssize(terms);
    Polynomial backwards;
    for (slong i = 0; i < count; ++i) backwards.set(count - 1 - i, terms[i]);
    Polynomial sums;
    fmpz_poly_mullow(sums.value, backwards.value, characteristic.value, count);
    return sums.value->length <= fmpz_poly_degree(characteristic.value);
}

}  // namespace

class RecurrenceFinder::Modular {
public:
    explicit Modular(mp_limb_t prime) : prime_(prime) {
        nmod_berlekamp_massey_init(&state_, prime);
    }
    Modular(const Modular&) = delete;
    Modular& operator=(const Modular&) = delete;
    ~Modular() { nmod_berlekamp_massey_clear(&state_); }

    void add(const BigCount& term) {
        nmod_berlekamp_massey_add_point(&state_, mpz_fdiv_ui(term.get_mpz_t(), prime_));
    }

    /// The characteristic polynomial, but for a factor.
    nmod_poly_struct* rule() {
        nmod_berlekamp_massey_reduce(&state_);
        return state_.V1;
    }

    /// Whether the rule holds for all the terms, and not only for the first ones.
    bool explains_all() { return nmod_poly_degree(rule()) > nmod_poly_degree(state_.R1); }

private:
    mp_limb_t prime_;
    nmod_berlekamp_massey_struct state_{};
};

RecurrenceFinder::RecurrenceFinder()
    : watch_(std::make_unique<Modular>(n_nextprime(primes_from, 1))) {}
RecurrenceFinder::~RecurrenceFinder() = default;

void RecurrenceFinder::add(BigCount term) { watch_->add(terms_.emplace_back(std::move(term))); }

bool RecurrenceFinder::looks_settled() const {
    constexpr slong fewest_further = 50;
    const slong length = nmod_poly_degree(watch_->rule());
    return std::ssize(terms_) >= 2 * length + std::max(fewest_further, length / 20) &&
           watch_->explains_all();
}

std::optional<LinearRule> RecurrenceFinder::exact_rule(const Halt& halt) const {
    const ThreadCaches caches;
    const slong length = nmod_poly_degree(watch_->rule());
    // No coefficient of a true rule is longer than the last term and a binomial coefficient.
    const std::size_t most_bits =
        mpz_sizeinbase(std::ranges::max(terms_).get_mpz_t(), 2) + 2 * length + 256;
    Polynomial rule;
    Polynomial before;
    BigCount modulus = 1;
    mp_limb_t prime = primes_from;
    for (std::size_t bits = 0; modulus == 1 || fmpz_poly_equal(rule.value, before.value) == 0;
         bits += 62) {
        halt.check();
        if (bits > most_bits) return {};
        prime = n_nextprime(prime, 1);
        Modular modular(prime);
        for (const BigCount& term : terms_) modular.add(term);
        if (nmod_poly_degree(modular.rule()) != length) continue;
        nmod_poly_make_monic(modular.rule(), modular.rule());
        fmpz_poly_set(before.value, rule.value);
        Polynomial product;
        product.set(0, modulus);
        fmpz_poly_CRT_ui(rule.value, before.value, product.value->coeffs, modular.rule(), 1);
        modulus *= prime;
    }
    if (!holds(rule, terms_)) return {};
    LinearRule result{.coefficients = {}, .first = static_cast<std::size_t>(length)};
    for (slong power = length - 1; power >= 0; --power)
        result.coefficients.emplace_back(-rule.at(power));
    while (!result.coefficients.empty() && result.coefficients.back() == 0)
        result.coefficients.pop_back();
    return result;
}

}  // namespace ktour
